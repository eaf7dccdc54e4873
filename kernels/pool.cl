/* Scoring only the first list of a pool, whose photo is the selected one. Follows reciprocal.cl.
 * Each work-group lays that photo's weights out by id, in n ints of `own`. */

/* RL-Sim*: the intersection measure between the first top k and every other. */
kernel void intersect_first(int n, global const int *restrict tops, int k,
                            global int *UNSHARED own, global int *restrict scores)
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

/* Reciprocal: H = W W. A pool is so small that all of it is quicker to keep than to choose from. */
kernel void hop_within_pool(int n, global const int *restrict tops, int k,
                            global const int *restrict weights, global int *UNSHARED hops)
{
    EACH_ROW(row, 0, n) {
        EACH(id, n)
            hops[row * n + id] = 0;
        SYNC();
        EACH_TEAM(p, k) {
            global const int *other = tops + tops[row * k + p] * k;
            EACH_MEMBER(q, k)
                INCREASE(hops[row * n + other[q]], weights[p] * weights[q]);
        }
    }
}

/* An entry of E, below 2^22. */
long pool_link(global const int *hops, int n, long from, long to)
{
    return (long)hops[from * n + to] * hops[to * n + from] >> 38;
}

/* The first row of E E, damped. */
kernel void compare_first(int n, global const int *restrict hops, global int *UNSHARED own,
                          global int *restrict scores)
{
    own += get_group_id(0) * n;
    EACH(id, n)
        own[id] = pool_link(hops, n, 0, id);
    SYNC();
    EACH_ROW_ALONE(row, n) {
        long score = 0, sum = 1;
        for (int id = 0; id < n; id++) {
            const long link = pool_link(hops, n, row, id);
            score += link * own[id];
            sum += link;
        }
        scores[row] = score / damping_of(sum);
    }
}
