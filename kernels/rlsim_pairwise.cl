/* The paper's own design, which only the benchmark runs: a work-item for each of the n * length
 * pairs, k * k comparisons in each, and a work-item for each list to sort it. Follows rlsim.cl. */

/* The snapshot is `tops`. Packed together, they fit the cache better than in their lists. */
kernel void update_distances(int first, global const int *restrict lists, int length, int k,
                             global const int *restrict tops, global int *restrict scores)
{
    const int pair = first * length + get_global_id(0);
    global const int *own = tops + lists[pair / length * length] * k;
    global const int *other = tops + lists[pair] * k;
    int common = 0;
    for (int a = 0; a < k; a++)
        for (int b = 0; b < k; b++)
            common += own[a] == other[b];
    scores[pair] = common;
}

/* The paper names no algorithm. Insertion suits lists that are nearly in order already. */
kernel void sort_lists(int first, global int *lists, int length, global int *all_scores)
{
    const int row = first + get_global_id(0);
    global int *list = lists + row * length, *scores = all_scores + row * length;
    for (int next = 2; next < length; next++) {
        const int id = list[next], score = scores[next];
        int place = next;
        for (; place > 1 && scores[place - 1] < score; place--) {
            list[place] = list[place - 1];
            scores[place] = scores[place - 1];
        }
        list[place] = id;
        scores[place] = score;
    }
}
