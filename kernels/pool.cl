/* Scoring only the first list of a pool, whose photo is the selected one. Follows reciprocal.cl.
 * Each work-group lays that photo's weights out by id, in n ints of `own`. */

/* RL-Sim*: the intersection measure between the first top k and every other. */
kernel void intersect_first(int n, global const int *restrict tops, int k,
                            global int *restrict own, global int *restrict scores)
{
    own += get_group_id(0) * n;
    EACH(id, n)
        own[id] = 0;
    SYNC();
    EACH(p, k)
        own[tops[p]] = k - p;
    SYNC();
    EACH_ROW_ALONE(row, n) {
        int score = 0;
        for (int p = 0; p < k; p++)
            score += min(own[tops[row * k + p]], k - p);
        scores[row] = score;
    }
}

/* Reciprocal: the first row of E E, damped. */
kernel void compare_first(int n, global const int2 *restrict links, int width,
                          global const Degree *restrict degrees, global int *restrict own,
                          global int *restrict scores)
{
    own += get_group_id(0) * n;
    EACH(id, n)
        own[id] = 0;
    SYNC();
    EACH(p, degrees[0].size)
        own[links[p].x] = ((long)links[p].y << 22) / degrees[0].sum;
    SYNC();
    EACH_ROW_ALONE(row, n) {
        long score = 0;
        for (int p = 0; p < degrees[row].size; p++)
            score += (long)own[links[row * width + p].x] * links[row * width + p].y;
        scores[row] = score / degrees[row].damping;
    }
}
