/* Reciprocal re-ranking, whose steps reciprocal.py explains. OpenCL C 1.2, in integers only, so
 * that the order in which work-items add makes no difference.
 *
 * Follows groups.cl. A launch works on `rows` rows from `first`. Each work-group has n accumulators
 * in `scores`, which it finds and leaves at zero, and `room` candidates in `keys`. */

#define NONE (-1) /* Pads a row that has fewer ids than places. */
#define AHEAD 3 /* Rows that are fetched while one is worked on. */

/* Add to a photo's score, and make it a candidate if it had none. */
#ifdef ONE_LANE
/* Without a branch, which would often be mispredicted. */
#define ADD(id, value) (keys[count] = id, count += !scores[id], scores[id] += value)
#else
#define ADD(id, value) if (!atomic_add(&scores[id], value)) keys[NEXT(count)] = id
#endif

/* Keys order by score, and then by falling id. */
long key_of(int score, int id)
{
    return (long)score << 32 | (uint)~id;
}

int id_of(long key)
{
    return ~(int)key;
}

/* Write the ids of the `width` greatest keys in order, and their scores if those are wanted. */
void select_best(global long *UNSHARED keys, int count, int width, global int *restrict ids,
                 global int *restrict values)
{
#ifdef ONE_LANE
    /* Insertion, since candidates are met roughly best first. */
    for (int c = 1; c < count; c++) {
        const long key = keys[c];
        long place = min(c, width);
        for (; place && keys[place - 1] < key; place--)
            keys[place] = keys[place - 1];
        keys[place] = key;
    }
    count = min(count, width);
#endif
    EACH(c, max(count, width)) {
        const long key = c < count ? keys[c] : key_of(0, NONE);
        int place = c;
#ifndef ONE_LANE
        /* Each counts those that precede it. Most soon find that too many do. */
        if (c < count) {
            place = 0;
            for (int other = 0; other < count && place < width; other++)
                place += keys[other] > key;
        }
#endif
        if (place < width) {
            ids[place] = id_of(key);
            if (values)
                values[place] = key >> 32;
        }
    }
}

long square_root(long square)
{
    long root = 0;
    for (long bit = 1L << 30; bit; bit >>= 1)
        root += (root + bit) * (root + bit) <= square ? bit : 0;
    return root;
}

/* The power of 3/4. */
long damping_of(long sum)
{
    return square_root(sum * square_root(sum));
}

kernel void sort_reciprocally(int first, int rows, global const int *restrict lists, int depth,
                              int own_offset, int other_offset, global long *UNSHARED keys,
                              int room, global int *restrict tops, int width)
{
    keys += get_group_id(0) * room;
    EACH_ROW(row, first, rows) {
        EACH(p, depth) {
            const int id = lists[row * depth + p];
            global const int *other = lists + (long)id * depth;
            const long ahead = lists[row * depth + min(p + AHEAD, depth - 1)];
            FETCH_AHEAD(lists + ahead * depth, depth);
            int back = depth;
            for (int q = 0; q < depth; q++)
                back = min(back, other[q] == (int)row ? q : depth);
            keys[p] = key_of(INT_MAX - (p + own_offset) * (back + other_offset), id);
        }
        SYNC();
        select_best(keys, depth, width, tops + row * width, 0);
        SYNC();
    }
}

/* H = W W, of which each row keeps its `width` greatest. */
kernel void hop_twice(int first, int rows, int n, global const int *restrict tops, int width,
                      global const int *restrict weights, int k, global int *UNSHARED scores,
                      global long *UNSHARED keys, int room, global int *restrict hop_ids,
                      global int *restrict hops)
{
    SHARED int count;
    scores += get_group_id(0) * n, keys += get_group_id(0) * room;
    EACH_ROW(row, first, rows) {
        if (!LANE)
            count = 0;
        SYNC();
        EACH(p, k)
            FETCH_AHEAD(tops + (long)tops[row * width + p] * width, k);
        EACH_TEAM(p, k) {
            global const int *other = tops + (long)tops[row * width + p] * width;
            EACH_MEMBER(q, k) {
                const int id = other[q];
                ADD(id, weights[p] * weights[q]);
            }
        }
        SYNC();
        EACH(c, count) {
            const int id = keys[c];
            keys[c] = key_of(scores[id], id);
            scores[id] = 0;
        }
        SYNC();
        select_best(keys, count, width, hop_ids + row * width, hops + row * width);
        SYNC();
    }
}

/* A row of E: how many links it has, their sum, and what its scores are divided by. */
typedef struct {
    long size, sum, damping;
} Degree;

/* E = H times its transpose, entry by entry. A row's links come in any order. */
kernel void link_mutually(int first, int rows, global const int *restrict hop_ids,
                          global const int *restrict hops, int width, global int2 *UNSHARED links,
                          global Degree *restrict degrees)
{
    SHARED int count;
    EACH_ROW(row, first, rows) {
        if (!LANE)
            count = 0;
        SYNC();
        EACH(p, width) {
            const long id = hop_ids[row * width + p];
            const long ahead = max(hop_ids[row * width + min(p + AHEAD, width - 1)], 0);
            FETCH_AHEAD(hop_ids + ahead * width, width);
            FETCH_AHEAD(hops + ahead * width, width);
            int back = 0;
            if (id != NONE)
                for (int q = 0; q < width; q++)
                    back += hops[id * width + q] & -(hop_ids[id * width + q] == (int)row);
            const int strength = (long)hops[row * width + p] * back >> 30;
            if (strength)
                links[row * width + NEXT(count)] = (int2)((int)id, strength);
        }
        SYNC();
        if (!LANE) {
            long sum = 1;
            for (int p = 0; p < count; p++)
                sum += links[row * width + p].y;
            degrees[row] = (Degree){count, sum, damping_of(sum)};
        }
    }
}

/* E E, damped and boosted. A list's `width` entries are its first candidates, scoring or not. */
kernel void sort_by_links(int first, int rows, int n, global const int *restrict tops, int width,
                          global const int2 *restrict links, global const Degree *restrict degrees,
                          global const int *restrict boosts, global int *UNSHARED scores,
                          global long *UNSHARED keys, int room, global int *restrict heads,
                          int length)
{
    SHARED int count;
    scores += get_group_id(0) * n, keys += get_group_id(0) * room;
    EACH_ROW(row, first, rows) {
        SYNC();
        EACH(p, width)
            scores[keys[p] = tops[row * width + p]] = 1;
        if (!LANE)
            count = width;
        SYNC();
        const Degree own = degrees[row];
        EACH_TEAM(p, own.size) {
            const int2 link = links[row * width + p];
            const long ahead = links[row * width + min(p + AHEAD, (int)own.size - 1)].x;
            FETCH_AHEAD(degrees + ahead, 1);
            FETCH_AHEAD(links + ahead * width, 2 * width);
            const uint share = ((long)link.y << 32) / own.sum;
            const int size = degrees[link.x].size;
            global const int2 *others = links + (long)link.x * width;
            EACH_MEMBER(q, size) {
                const int id = others[q].x, value = (ulong)share * (uint)others[q].y >> 32;
                ADD(id, value + 1);
            }
        }
        SYNC();
        EACH(c, count)
            FETCH_AHEAD(&degrees[keys[c]].damping, 1);
        EACH(c, count) {
            const int id = keys[c], p = min(c, width);
            const long score = (long)(scores[id] - (p < width)) * boosts[p] / degrees[id].damping;
            keys[c] = key_of(c ? min(score + width - p, INT_MAX - 1L) : INT_MAX, id);
            scores[id] = 0;
        }
        SYNC();
        select_best(keys, count, length, heads + row * length, 0);
    }
}

/* Follow each head with the rest of its list, as far as there is room. `lists` and `joined` are a
 * tile that starts at `first`. This kernel comes last, and leaves marks in the accumulators. */
kernel void join_lists(int first, int rows, int n, global const int *restrict lists, int length,
                       global const int *restrict heads, int width, global int *UNSHARED in_head,
                       global int *restrict joined)
{
    SHARED int sizes[MAX_GROUP];
    in_head += get_group_id(0) * n;
    EACH_ROW(row, 0, rows) {
        global const int *head = heads + (first + row) * width, *list = lists + row * length;
        const int mark = first + row + 1;
        int place = 0;
        SYNC();
        for (int p = 0; p < width; p++)
            place += head[p] != NONE;
        EACH(p, place)
            in_head[joined[row * length + p] = head[p]] = mark;
        SYNC();

        /* Each lane writes one stretch, after those of the lanes before it. */
        const int from = (long)length * LANE / LANES, to = (long)length * (LANE + 1) / LANES;
        int size = 0;
        for (int p = from; p < to && LANES > 1; p++)
            size += in_head[list[p]] != mark;
        sizes[LANE] = size;
        SYNC();
        for (int other = 0; other < LANE; other++)
            place += sizes[other];
        for (int p = from; p < to && place < length; p++)
            if (in_head[list[p]] != mark)
                joined[row * length + place++] = list[p];
    }
}
