/* RL-Sim* for GPUs: a work-group a list, in 17 KiB of local memory whatever the list's length.
 * Follows rlsim.cl. A launch works on the lists of a tile from `first`. A group's size is a power
 * of two, at most MAX_GROUP, which the host defines. */

#define CHUNK 1024 /* Entries of a list that are hashed at once. */
#define SLOT_BITS 11
#define SLOTS (1 << SLOT_BITS) /* Twice CHUNK, so probes are short and always end. */
#define ABSENT (-1)
#define TEAM 16 /* Work-items that read one photo's holders together: there are about k. */

/* A list, and what the photo that it holds weighs there. */
typedef struct {
    int row, weight;
} Holder;

/* An entry with a score above zero. A list's hits are stored in order of position. */
typedef struct {
    int position, id, score;
} Hit;

/* Initialise takes three launches, since each needs all of the one before. Spans start as zeros. */

kernel void count_holders(int first, int rows, global const int *tops, int k, global Span *spans)
{
    if (get_global_id(0) < rows * k)
        atomic_inc(&spans[tops[first * k + get_global_id(0)]].end);
}

/* Spans and holders come in any order: integer sums do not depend on it. `totals` takes the number
 * of all holders, and the most that one photo has. */
kernel void allocate_spans(int n, global Span *spans, global int *totals)
{
    const int id = get_global_id(0);
    if (id < n) {
        const int size = spans[id].end, start = atomic_add(&totals[0], size);
        atomic_max(&totals[1], size);
        spans[id].start = spans[id].end = start;
    }
}

kernel void fill_holders(int first, int rows, global const int *tops, int k, int cap,
                         global Span *spans, global Holder *holders)
{
    const int entry = first * k + get_global_id(0);
    if (get_global_id(0) < rows * k)
        holders[atomic_inc(&spans[tops[entry]].end)] =
            (Holder){entry / k, weight_at(entry % k, k, cap)};
}

/* A hash table from an id to its index in `ids`, with linear probing. */

int first_slot(int id)
{
    return (uint)id * 2654435769u >> (32 - SLOT_BITS);
}

void insert(local int *table, int id, int index)
{
    int slot = first_slot(id);
    while (atomic_cmpxchg(&table[slot], ABSENT, index) != ABSENT)
        slot = (slot + 1) % SLOTS;
}

int find(local const int *table, local const int *ids, int id)
{
    int slot = first_slot(id);
    while (table[slot] != ABSENT && ids[table[slot]] != id)
        slot = (slot + 1) % SLOTS;
    return table[slot];
}

kernel void update_distances(int first, global const int *lists, int length, int k, int cap,
                             global const Span *spans, global const Holder *holders,
                             global Hit *all_hits, global int *hit_counts)
{
    local int table[SLOTS], ids[CHUNK], scores[CHUNK], found[MAX_GROUP];
    const int row = first + get_group_id(0), lane = get_local_id(0), lanes = get_local_size(0);
    const int team = min(TEAM, lanes);
    global const int *list = lists + row * length;
    global Hit *hits = all_hits + row * length;
    int count = 0;

    for (int start = 1; start < length; start += CHUNK) {
        const int size = min(CHUNK, length - start);

        for (int slot = lane; slot < SLOTS; slot += lanes)
            table[slot] = ABSENT;
        barrier(CLK_LOCAL_MEM_FENCE);

        for (int i = lane; i < size; i += lanes) {
            ids[i] = list[start + i];
            scores[i] = 0;
            insert(table, ids[i], i);
        }
        barrier(CLK_LOCAL_MEM_FENCE);

        for (int position = lane / team; position < k; position += lanes / team) {
            const Span span = spans[list[position]];
            const int weight = weight_at(position, k, cap);
            for (int h = span.start + lane % team; h < span.end; h += team) {
                const Holder holder = holders[h];
                const int i = find(table, ids, holder.row);
                if (i != ABSENT)
                    atomic_add(&scores[i], min(weight, holder.weight));
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE);

        /* Each lane writes the hits of one stretch, after those of the lanes before it. */
        const int from = size * lane / lanes, to = size * (lane + 1) / lanes;
        int own = 0;
        for (int i = from; i < to; i++)
            own += scores[i] > 0;
        found[lane] = own;
        barrier(CLK_LOCAL_MEM_FENCE);

        int next = count;
        for (int other = 0; other < lanes; other++) {
            next += other < lane ? found[other] : 0;
            count += found[other];
        }
        for (int i = from; i < to; i++)
            if (scores[i])
                hits[next++] = (Hit){start + i, ids[i], scores[i]};
    }
    if (lane == 0)
        hit_counts[row] = count;
}

/* The number of hits before a position, by bisection. */
int hits_before(global const Hit *hits, int count, int position)
{
    int low = 0, high = count;
    while (low < high) {
        const int middle = (low + high) / 2;
        if (hits[middle].position < position)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Every entry works out its own new position, so nothing is swapped. */
kernel void sort_lists(int first, global int *lists, int length, global const Hit *all_hits,
                       global const int *hit_counts)
{
    const int row = first + get_group_id(0), lane = get_local_id(0), lanes = get_local_size(0);
    global int *list = lists + row * length;
    global const Hit *hits = all_hits + row * length;
    const int count = hit_counts[row];

    /* An entry without a score is overtaken by the hits behind it. Going from the last hit
     * to the front, each lands on a place that has already been read. */
    for (int end = count ? hits[count - 1].position : 0; end > 0; end -= lanes) {
        const int position = end - lane;
        const int id = position > 0 ? list[position] : ABSENT;
        barrier(CLK_GLOBAL_MEM_FENCE);
        if (position > 0) {
            const int before = hits_before(hits, count, position);
            if (hits[before].position != position)
                list[position + count - before] = id;
        }
    }

    /* A hit follows the better ones, and the equal ones that were ahead of it. */
    for (int h = lane; h < count; h += lanes) {
        const int score = hits[h].score;
        int position = 1;
        for (int other = 0; other < count; other++)
            position += hits[other].score + (other < h) > score;
        list[position] = hits[h].id;
    }
}
