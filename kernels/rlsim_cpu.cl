/* RL-Sim* for CPU devices: a few one-item groups, each with a block of rows and its own scratch.
 * Follows rlsim.cl. A block's hits lie end to end, from the place of its first row in the tile.
 *
 * A list takes under a microsecond, so the time goes on cache misses and on the mispredicted end of
 * every short loop. Hence the prefetches, and the few long loops without a branch in them. */

#define LINE 16 /* Ints in a cache line. */
#define STRIDE 32 /* Ints that are copied, or searched, at once. The host pads buffers by it. */

/* OpenCL's own prefetch() does nothing on PoCL. */
#if defined(__clang__) && (defined(__x86_64__) || defined(__aarch64__))
#define PREFETCH(address) __builtin_prefetch(address)
#else
#define PREFETCH(address)
#endif

/* Vectorised, a loop of a few dozen indexed loads is slower. Other compilers ignore these. */
#define SCALAR _Pragma("clang loop vectorize(disable) unroll(disable)")
#define SCALAR_BY_4 _Pragma("clang loop vectorize(disable) unroll_count(4)")

/* PoCL splits vload16 and vstore16 into several moves, where this type takes one. */
typedef int16 __attribute__((aligned(4))) Line;

/* Where a worker's share of `rows` rows starts. */
int block_start(int worker, int rows)
{
    return (long)rows * worker / get_global_size(0);
}

void prefetch_ints(global const int *first, int count)
{
    SCALAR for (int i = 0; i < count; i += LINE)
        PREFETCH(first + i);
}

/* Copy up to STRIDE - 1 ints too many, none of them above `most`. */
void copy_over(global int *restrict to, global const int *restrict from, int count, int most)
{
    SCALAR do {
        ((global Line *)to)[0] = min(((global const Line *)from)[0], (int16)most);
        ((global Line *)to)[1] = min(((global const Line *)from)[1], (int16)most);
        to += STRIDE, from += STRIDE, count -= STRIDE;
    } while (count > 0);
}

/* A counting sort by one work-item: at n * k steps, atomics cost a CPU more than they share out.
 * `holders` takes the n * k rows, and then their weights unless all are 1. */
kernel void initialise(global const int *restrict lists, int n, int length, int k, int cap,
                       global Span *restrict spans, global int *restrict holders)
{
    for (int id = 0; id < n; id++)
        spans[id] = (Span){0, 0};
    for (long row = 0; row < n; row++) {
        prefetch_ints(lists + (row + 8) * length, k + LINE);
        SCALAR for (long position = 0; position < k; position++)
            spans[lists[row * length + position]].end++;
    }

    for (int id = 0, start = 0; id < n; id++) {
        const int count = spans[id].end;
        spans[id] = (Span){start, start};
        start += count;
    }

    for (long row = 0; row < n; row++) {
        prefetch_ints(lists + (row + 8) * length, k + LINE);
        SCALAR for (long position = 0; position < k; position++) {
            const int place = spans[lists[row * length + position]].end++;
            holders[place] = row;
            if (cap > 1)
                holders[(long)n * k + place] = weight_at(position, k, cap);
        }
    }
}

/* Add up `count` holders, and return what they added in all. */
long add_scores(global int *restrict scores, global const int *restrict rows,
                global const int *restrict weights, long count, int cap)
{
    if (cap == 1) {
        SCALAR_BY_4 for (long h = 0; h < count; h++)
            scores[rows[h]]++;
        return count;
    }
    long total = 0;
    SCALAR_BY_4 for (long h = 0; h < count; h++) {
        scores[rows[h]] += weights[h];
        total += weights[h];
    }
    return total;
}

/* Hits crowd the front of a list, so the search usually ends early, with all scores claimed. */
int find_hits(global const int *restrict list, long length, global const int *restrict scores,
              long unclaimed, global int *restrict positions, global Hit *restrict hits)
{
    long count = 0;
    for (long position = 1; unclaimed && position < length;) {
        const long end = min(position + STRIDE, length);
        SCALAR_BY_4 for (; position < end; position++) {
            const uint score = scores[list[position]];
            positions[count] = position;
            count += score != 0;
            unclaimed -= score;
        }
    }
    SCALAR for (long h = 0; h < count; h++) {
        const int id = list[positions[h]];
        hits[h] = (Hit){positions[h], id, scores[id]};
    }
    return count;
}

/* `all_scores` has n zeros for each worker, and is left that way. Half of a worker's `room` ints of
 * scratch take up to 2 * n holders, and half their weights. */
kernel void update_distances(global const int *restrict lists, int first_row, int rows, int length,
                             int n, int k, int cap, global const Span *restrict spans,
                             global const int *restrict holders, global Hit *restrict hits,
                             global int *restrict hit_counts, global int *restrict all_scores,
                             global int *restrict scratch, int room)
{
    const int worker = get_global_id(0);
    const int first = block_start(worker, rows), last = block_start(worker + 1, rows);
    global int *scores = all_scores + (size_t)worker * n;
    global int *met = scratch + (size_t)worker * room, *weights = met + room / 2;
    hits += first * length;

    for (int row = first; row < last; row++) {
        global const int *list = lists + (first_row + row) * length;
        prefetch_ints(list + length, min(length, 16 * LINE));

        /* Put the holders of the top k end to end, to add them up in one loop. */
        long total = 0, waiting = 0, visited = 0;
        for (int position = 0; position < k; position++) {
            const Span span = spans[list[position]];
            const int size = span.end - span.start;
            copy_over(met + waiting, holders + span.start, size, INT_MAX);
            if (cap > 1)
                copy_over(weights + waiting, holders + (long)n * k + span.start, size,
                          weight_at(position, k, cap));
            waiting += size;
            if (waiting > n || position == k - 1) {
                total += add_scores(scores, met, weights, waiting, cap);
                visited += waiting;
                waiting = 0;
            }
        }

        global int *positions = weights; /* They are spent. */
        hit_counts[row] = find_hits(list, length, scores, total - scores[list[0]], positions, hits);
        hits += hit_counts[row];

        /* Wipe all the scores if that is quicker. If it is not, `met` still has every holder. */
        if (visited > n / LINE)
            for (int id = 0; id < n; id++)
                scores[id] = 0;
        else
            SCALAR_BY_4 for (long h = 0; h < visited; h++)
                scores[met[h]] = 0;
    }
}

/* Slide the entries without a score towards the end, over the hits. */
void make_room(global int *restrict list, global const Hit *restrict hits, int count)
{
    SCALAR for (long h = 0; h < count; h++)
        list[hits[h].position] = -1;
    global int *to = list + hits[count - 1].position;
    SCALAR_BY_4 for (global int *from = to; from > list; from--) {
        const int id = *from;
        *to = id;
        to -= id >= 0;
    }
}

/* A counting sort. No score is above `best`, which is about k * k / 2 at most. */
kernel void sort_lists(global int *restrict lists, int first_row, int rows, int length, int best,
                       global const Hit *restrict hits, global const int *restrict hit_counts,
                       global int *restrict scratch, int room)
{
    const int worker = get_global_id(0);
    const int first = block_start(worker, rows), last = block_start(worker + 1, rows);
    global int *places = scratch + (size_t)worker * room;
    hits += first * length;

    for (int row = first; row < last; row++) {
        global int *list = lists + (first_row + row) * length;
        const int count = hit_counts[row];
        prefetch_ints(list + length, min(length, 16 * LINE));
        if (!count)
            continue;
        make_room(list, hits, count);

        for (int score = 0; score <= best; score += LINE)
            *(global Line *)(places + score) = 0;
        SCALAR for (long h = 0; h < count; h++)
            places[hits[h].score]++;
        SCALAR for (int score = best, place = 1; score; score--) {
            const int size = places[score];
            places[score] = place;
            place += size;
        }
        SCALAR for (long h = 0; h < count; h++)
            list[places[hits[h].score]++] = hits[h].id;
        hits += count;
    }
}
