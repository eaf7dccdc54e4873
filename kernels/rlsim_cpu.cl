/* RL-Sim* for CPU devices: a few one-item groups, each with a block of rows and its own scratch.
 * Follows rlsim.cl.
 *
 * Entries that have never scored keep their first order, behind all others. So only a list's head
 * is kept and sorted: its first `seed` entries, and every hit so far. The rest is read from the
 * caller's list, and joins the head after the last iteration. That leaves little for one core to
 * write and another to read, which costs more than the arithmetic. Until then a block's heads lie
 * end to end in its part of the result, where they take few pages.
 *
 * A list takes half a microsecond, so the time goes on cache misses and on the mispredicted end of
 * every short loop. Hence the prefetches, and the loops over several ints at once. */

#define OCTET 8 /* Holders that are added, or entries that are searched, without a branch. */
#define EACH_OF_OCTET(i) _Pragma("unroll") for (int i = 0; i < OCTET; i++)
#define SCALAR_BY_4 _Pragma("clang loop vectorize(disable) unroll_count(4)")
#define COUNTING ((int8)(0, 1, 2, 3, 4, 5, 6, 7))

/* PoCL splits vload and vstore into several moves, where these types take one. */
typedef int8 __attribute__((aligned(4))) Octet;
typedef int16 __attribute__((aligned(4))) Line;
/* Reading ids two at a time saves a quarter of the loads, which are what the hot loops wait for. */
typedef ulong __attribute__((aligned(4), may_alias)) Pair;
#define EACH_PAIR(i) _Pragma("unroll") for (int i = 0; i < OCTET / 2; i++)

/* An entry of a head. A block's also lie end to end, from the place of its first row. */
typedef struct {
    int id, score;
} Entry;

/* A list has a bit for each position whose entry has moved to the head. */
#define WORDS(length) ((length + 63) / 64)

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

    for (int row = 0; row < n; row++, tops += k) {
        long position = 0;
        SCALAR for (; cap == 1 && position + OCTET <= k; position += OCTET) {
            int places[OCTET]; /* Found first, so that no read waits for the address of a write. */
            EACH_OF_OCTET(i)
                places[i] = spans[tops[position + i]].end++;
            EACH_OF_OCTET(i)
                holders[places[i]] = row;
        }
        SCALAR for (; position < k; position++) {
            const int place = spans[tops[position]].end++;
            holders[place] = row;
            if (cap > 1)
                weights[place] = weight_at(position, k, cap);
        }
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
        prefetch_ints(holders + span.start, 2 * LINE);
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

/* Note the positions from `start` that score, and return how many do. Hits crowd the front, so the
 * search usually ends early, with nothing `unclaimed`. Further back most octets have no hit. */
long find_hits(global const int *restrict list, long start, long length,
               global const uint *restrict scores, long unclaimed, global int *restrict octets,
               global int *restrict positions)
{
    long found = 0, count = 0;
    SCALAR for (; unclaimed && start + OCTET <= length; start += OCTET) {
        uint sum = 0;
        EACH_PAIR(i) {
            const ulong pair = ((global const Pair *)(list + start))[i];
            sum += scores[(uint)pair] + scores[pair >> 32];
        }
        PREFETCH(list + start + 8 * LINE);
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

/* Write an entry and clear its score, which is returned. */
int claim(global Entry *entry, int id, global uint *scores)
{
    const int score = scores[id];
    scores[id] = 0;
    *entry = (Entry){id, score};
    return score;
}

/* Score each head, and append the hits of the rest. Sizes start at zero.
 *
 * Each group has `room` ints of scratch, and n + 2 * LINE scores. It finds and leaves the first n
 * at zero. The rest take the padding's, and keep two groups out of one cache line. */
kernel void update_distances(global const int *restrict lists, global const int *restrict result,
                             int rows, int length, int seed, global int *restrict sizes,
                             global ulong *restrict moved, global Entry *restrict entries,
                             global int *restrict scratch, int room, int n, int k, int cap,
                             global const Span *restrict spans, global const int *restrict holders,
                             global const int *restrict weights, global uint *restrict scores)
{
    scores += get_group_id(0) * (n + 2 * LINE), scratch += get_group_id(0) * room;
    entries += BLOCK_START(get_group_id(0), rows) * length;
    global const int *heads = result + BLOCK_START(get_group_id(0), rows) * length;
    global int *positions = scratch + room / 2;

    EACH_ROW(row, 0, rows) {
        global const int *list = lists + row * length, *head = sizes[row] ? heads : list;
        prefetch_ints(heads + 16 * LINE, 3 * LINE);
        prefetch_ints(list + length, sizes[row] ? 4 * LINE : min(length, 16 * LINE));
        heads += sizes[row];
        prefetch_to_write((global int *)(entries + 8 * LINE), 6 * LINE);
        long unclaimed = cap == 1 ? count_shared(head, k, spans, holders, scratch, scores)
                                  : weigh_shared(head, k, cap, spans, holders, weights, scores);
        const long size = max(sizes[row], seed);
        SCALAR for (long position = 0; position < size; position++)
            unclaimed -= claim(entries++, head[position], scores);

        const long count = find_hits(list, seed, length, scores, unclaimed, scratch, positions);
        SCALAR for (long h = 0; h < count; h++) {
            const uint position = positions[h];
            unclaimed -= claim(entries++, list[position], scores);
            moved[row * WORDS(length) + position / 64] |= 1UL << position % 64;
        }
        sizes[row] = size + count;
        if (unclaimed) /* It went to photos outside the list. */
            wipe(head, n, k, spans, holders, scores);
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

/* A counting sort of all entries but the first. No score is above `best`. */
void sort_head(global int *restrict head, global const Entry *restrict entries, long size, int best,
               global int *restrict places, global int *restrict equals_ahead)
{
    SCALAR for (int score = 0; score <= best; score += LINE)
        *(global Line *)(places + score) = 0;
    SCALAR_BY_4 for (long e = 1; e < size; e++)
        equals_ahead[e] = places[entries[e].score]++;
    SCALAR for (int score = best, place = 1; score >= 0; score--) {
        const int equals = places[score];
        places[score] = place;
        place += equals;
    }
    head[0] = entries[0].id;
    SCALAR_BY_4 for (long e = 1; e < size; e++)
        head[places[entries[e].score] + equals_ahead[e]] = entries[e].id;
}

/* Follow a head with the stretches of the list that lie between the entries that have moved. */
void join_rest(global int *restrict head, long size, global const int *restrict list, long start,
               long length, global const ulong *restrict moved)
{
    SCALAR for (long word = 0; word < WORDS(length); word++) {
        SCALAR for (ulong bits = moved[word]; bits; bits &= bits - 1) {
            const long count = 64 * word + 63 - clz(bits & -bits) - start;
            if (size + count + LINE <= length) { /* There is room to copy a line too many. */
                copy_line(head + size, list + start);
                SCALAR for (long i = LINE; i < count; i += LINE)
                    copy_line(head + size + i, list + start + i);
            } else
                copy_ints(head + size, list + start, count);
            size += count, start += count + 1;
        }
    }
    copy_ints(head + size, list + start, length - start);
}

/* This also takes the top k for the next iteration. After the last, `next_k` is 0. */
kernel void sort_lists(global const int *restrict lists, global int *restrict result, int rows,
                       int length, int seed, global const int *restrict sizes,
                       global const ulong *restrict moved, global const Entry *restrict entries,
                       global int *restrict scratch, int room, int best, int first_row, int next_k,
                       global int *restrict tops)
{
    scratch += get_group_id(0) * room;
    entries += BLOCK_START(get_group_id(0), rows) * length;
    global int *head = result + BLOCK_START(get_group_id(0), rows) * length;

    EACH_ROW(row, 0, rows) {
        global const int *list = lists + row * length;
        prefetch_ints((global const int *)(entries + 8 * LINE), 6 * LINE);
        sort_head(head, entries, sizes[row], best, scratch, scratch + room / 2);
        entries += sizes[row];
        if (next_k) {
            global int *top = tops + (first_row + row) * next_k;
            prefetch_to_write(head + 16 * LINE, 3 * LINE);
            prefetch_to_write(top + 8 * LINE, 2 * LINE);
            EACH(position, next_k) /* Mesa 22 miscompiles copy_ints here. */
                top[position] = head[position];
            head += sizes[row];
        } else {
            prefetch_ints(list + length, length);
            prefetch_to_write(head + length, length);
            join_rest(head, sizes[row], list, seed, length, moved + row * WORDS(length));
            head += length;
        }
    }
}
