/* RL-Sim* for CPU devices: a few one-item groups, each with a block of rows and its own scratch.
 * Follows rlsim.cl. A block's hits lie end to end, from the place of its first row in the tile.
 *
 * A list takes half a microsecond, so the time goes on cache misses and on the mispredicted end of
 * every short loop. Hence the prefetches, and the loops over several ints at once. */

#define OCTET 8 /* Holders that are added, or entries that are searched, without a branch. */
#define EACH_OF_OCTET(i) _Pragma("unroll") for (int i = 0; i < OCTET; i++)
#define COUNTING ((int8)(0, 1, 2, 3, 4, 5, 6, 7))

/* PoCL splits vload and vstore into several moves, where these types take one. */
typedef int8 __attribute__((aligned(4))) Octet;
typedef int16 __attribute__((aligned(4))) Line;
/* Reading ids two at a time saves a quarter of the loads, which are what the hot loops wait for. */
typedef ulong __attribute__((aligned(4), may_alias)) Pair;
#define EACH_PAIR(i) _Pragma("unroll") for (int i = 0; i < OCTET / 2; i++)

/* A counting sort by one work-item: at n * k steps, atomics cost a CPU more than they share out.
 * Spans are padded to whole octets with the rows n to n + 7, which are in no list. `weights` lie
 * like `holders`, and are not written if all are 1. */
kernel void initialise(global const int *restrict tops, int n, int k, int cap,
                       global Span *restrict spans, global int *restrict holders,
                       global int *restrict weights)
{
    for (int id = 0; id < n; id++)
        spans[id] = (Span){0, 0};
    long entry = 0;
    SCALAR for (; entry + OCTET <= n * k; entry += OCTET) {
        PREFETCH(tops + entry + 32 * LINE);
        EACH_OF_OCTET(i)
            spans[tops[entry + i]].end++;
    }
    SCALAR for (; entry < n * k; entry++)
        spans[tops[entry]].end++;

    for (int id = 0, start = 0; id < n; id++) {
        const int size = spans[id].end; /* At least 1, since a photo's own list holds it. */
        spans[id] = (Span){start, start};
        start += (size + OCTET - 1) / OCTET * OCTET;
        prefetch_to_write(holders + start + 32 * LINE, 2 * LINE);
        *(global Octet *)(holders + start - OCTET) = n + COUNTING;
        if (cap > 1)
            *(global Octet *)(weights + start - OCTET) = 0;
    }

    for (int row = 0; row < n; row++)
        SCALAR for (long position = 0; position < k; position++) {
            const int place = spans[tops[row * k + position]].end++;
            holders[place] = row;
            if (cap > 1)
                weights[place] = weight_at(position, k, cap);
        }
}

void count_octet(global uint *restrict scores, global const int *restrict rows)
{
    EACH_PAIR(i) {
        const ulong pair = ((global const Pair *)rows)[i];
        scores[(uint)pair]++, scores[pair >> 32]++;
    }
}

/* Score each holder of a list's top k by 1, and return the sum. The first eight octets of each span
 * are queued, so that one loop adds up nearly all. */
long count_shared(global const int *restrict list, int k, global const Span *restrict spans,
                  global const int *restrict holders, global int *restrict queue,
                  global uint *restrict scores)
{
    long total = 0, queued = 0;
    SCALAR for (long position = 0; position < k; position++) {
        const Span span = spans[list[position]];
        const uint size = span.end - span.start;
        PREFETCH(holders + span.start);
        *(global Octet *)(queue + queued) = span.start + OCTET * COUNTING;
        queued += min((size + OCTET - 1) / OCTET, (uint)OCTET);
        total += size;
        SCALAR for (long h = span.start + OCTET * OCTET; h < span.end; h += OCTET)
            count_octet(scores, holders + h);
    }
    SCALAR for (long q = 0; q < queued; q++)
        count_octet(scores, holders + queue[q]);
    return total;
}

/* The same, but by the lesser of the two weights. */
long weigh_shared(global const int *restrict list, int k, int cap,
                  global const Span *restrict spans, global const int *restrict holders,
                  global const int *restrict weights, global uint *restrict scores)
{
    long total = 0;
    for (int position = 0; position < k; position++) {
        const Span span = spans[list[position]];
        const int own = weight_at(position, k, cap);
        SCALAR for (long h = span.start; h < span.end; h += OCTET)
            EACH_OF_OCTET(i) {
                const int weight = min(own, weights[h + i]);
                scores[holders[h + i]] += weight;
                total += weight;
            }
    }
    return total;
}

/* Note the positions that score, and return how many do. Hits crowd the front of a list, so the
 * search usually ends early, with nothing `unclaimed`. Further back most octets have no hit. */
long find_hits(global const int *restrict list, long length, global const uint *restrict scores,
               long unclaimed, global int *restrict octets, global int *restrict positions)
{
    long start = 0, found = 0, count = 0;
    SCALAR for (; unclaimed && start + OCTET <= length; start += OCTET) {
        uint sum = 0;
        EACH_PAIR(i) {
            const ulong pair = ((global const Pair *)(list + start))[i];
            sum += scores[(uint)pair] + scores[pair >> 32];
        }
        octets[found] = start;
        found += sum != 0;
        unclaimed -= sum;
    }
    SCALAR for (long o = 0; o < found; o++) {
        const long first = octets[o];
        EACH_OF_OCTET(i) {
            positions[count] = first + i;
            count += scores[list[first + i]] != 0;
        }
    }
    SCALAR for (; unclaimed && start < length; start++) {
        positions[count] = start;
        count += scores[list[start]] != 0;
    }
    return count;
}

/* Wipe the scores of the holders, or all scores if that is quicker. */
void wipe(global const int *restrict list, int n, int k, global const Span *restrict spans,
          global const int *restrict holders, global uint *restrict scores)
{
    if (n < OCTET * k * k) {
        for (int id = 0; id < n; id++)
            scores[id] = 0;
        return;
    }
    for (int position = 0; position < k; position++) {
        const Span span = spans[list[position]];
        SCALAR for (long h = span.start; h < span.end; h += OCTET)
            EACH_OF_OCTET(i)
                scores[holders[h + i]] = 0;
    }
}

/* Each group has `room` ints of scratch, and n + 2 * LINE scores. It finds and leaves the first n at
 * zero. The rest take the padding's, and keep two groups out of one cache line. */
kernel void update_distances(global const int *restrict lists, int rows, int length, int n, int k,
                             int cap, global const Span *restrict spans,
                             global const int *restrict holders, global const int *restrict weights,
                             global Hit *restrict hits, global int *restrict hit_counts,
                             global uint *restrict scores, global int *restrict scratch, int room)
{
    scores += get_group_id(0) * (n + 2 * LINE), scratch += get_group_id(0) * room;
    hits += BLOCK_START(get_group_id(0), rows) * length;
    global int *positions = scratch + room / 2;

    EACH_ROW(row, 0, rows) {
        global const int *list = lists + row * length;
        prefetch_ints(list + length, min(length, 16 * LINE));
        long unclaimed = cap == 1 ? count_shared(list, k, spans, holders, scratch, scores)
                                  : weigh_shared(list, k, cap, spans, holders, weights, scores);
        unclaimed -= scores[list[0]];
        scores[list[0]] = 0;

        const long count = find_hits(list, length, scores, unclaimed, scratch, positions);
        SCALAR for (long h = 0; h < count; h++) {
            const int id = list[positions[h]], score = scores[id];
            hits[h] = (Hit){positions[h], id, score};
            unclaimed -= score;
            scores[id] = 0;
        }
        hit_counts[row] = count;
        hits += count;
        if (unclaimed) /* It went to photos outside the list. */
            wipe(list, n, k, spans, holders, scores);
    }
}

void copy_line(global int *to, global const int *from)
{
    *(global Line *)to = *(global const Line *)from;
}

void copy_ints(global int *restrict to, global const int *restrict from, long count)
{
    if (count < LINE) {
        SCALAR for (long i = 0; i < count; i++)
            to[i] = from[i];
        return;
    }
    SCALAR for (long i = 0; i < count - LINE; i += LINE)
        copy_line(to + i, from + i);
    copy_line(to + count - LINE, from + count - LINE);
}

/* Put the entries between the hits end to end. This reads and writes up to a line too many. */
void close_gaps(global int *restrict to, global const int *restrict list,
                global const Hit *restrict hits, long count)
{
    long start = 1;
    SCALAR for (long h = 0; h < count; h++) {
        const long end = hits[h].position;
        copy_line(to + start - h, list + start);
        SCALAR for (start += LINE; start < end; start += LINE)
            copy_line(to + start - h, list + start);
        start = end + 1;
    }
}

/* A counting sort of the hits into `list`, from position 1. No score is above `best`. */
void place_hits(global int *restrict list, global const Hit *restrict hits, long count, int best,
                global int *restrict places, global int *restrict equals_ahead)
{
    SCALAR for (int score = 0; score <= best; score += LINE)
        *(global Line *)(places + score) = 0;
    SCALAR for (long h = 0; h < count; h++)
        equals_ahead[h] = places[hits[h].score]++;
    SCALAR for (int score = best, place = 1; score; score--) {
        const int size = places[score];
        places[score] = place;
        place += size;
    }
    SCALAR for (long h = 0; h < count; h++)
        list[places[hits[h].score] + equals_ahead[h]] = hits[h].id;
}

/* `sorted` is `lists` itself, except in the first iteration, which thus copies the caller's. */
kernel void sort_lists(global const int *lists, global int *sorted, int rows, int length, int best,
                       global const Hit *restrict hits, global const int *restrict hit_counts,
                       global int *restrict scratch, int room)
{
    scratch += get_group_id(0) * room;
    hits += BLOCK_START(get_group_id(0), rows) * length;
    global int *spare = scratch + room / 2;

    EACH_ROW(row, 0, rows) {
        global const int *list = lists + row * length;
        global int *to = sorted + row * length;
        if (to != list)
            prefetch_ints(list + length, length);
        prefetch_to_write(to + length, to != list ? length : min(length, 6 * LINE));
        prefetch_ints((global const int *)(hits + 64), 6 * LINE);
        const long count = hit_counts[row], end = count ? hits[count - 1].position + 1 : 1;
        if (to != list)
            copy_ints(to + end, list + end, length - end);
        if (end + LINE > length) { /* The line too many would be another list's. */
            copy_ints(spare, list, end);
            list = spare;
        }
        close_gaps(scratch, list, hits, count);
        to[0] = list[0];
        copy_ints(to + 1 + count, scratch + 1, end - 1 - count);
        place_hits(to, hits, count, best, scratch, spare);
        hits += count;
    }
}
