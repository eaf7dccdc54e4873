/* Loops that suit both CPUs and GPUs, in OpenCL C 1.2. A work-group takes a block of rows, and its
 * work-items are its lanes, of which it has a power of two. The host defines ONE_LANE where a group
 * is a single work-item, as on a CPU, which then needs neither atomics nor barriers. */

#define LINE 16 /* Ints in a cache line. */

/* Vectorised, a loop of a few dozen indexed loads is slower. Other compilers ignore this, but
 * before a `do` it crashes Mesa's. */
#define SCALAR _Pragma("clang loop vectorize(disable) unroll(disable)")

/* OpenCL's own prefetch() does nothing on PoCL, and other compilers may refuse what follows. */
#if defined(POCL_DEVICE_ADDRESS_BITS) && defined(__x86_64__)
#define PREFETCH(address) __builtin_prefetch(address)
#define PREFETCH_TO_WRITE(address) __asm__ volatile("prefetchw (%0)" : : "r"(address))
#elif defined(POCL_DEVICE_ADDRESS_BITS) && defined(__aarch64__)
#define PREFETCH(address) __builtin_prefetch(address)
#define PREFETCH_TO_WRITE(address) __builtin_prefetch(address, 1)
#else
#define PREFETCH(address)
#define PREFETCH_TO_WRITE(address)
#endif

void prefetch_ints(global const int *first, int count)
{
    SCALAR for (int i = 0; i < count; i += LINE)
        PREFETCH(first + i);
}

/* A line that another core has read must first be taken from it, which holds up later writes. */
void prefetch_to_write(global const int *first, int count)
{
    SCALAR for (int i = 0; i < count; i += LINE)
        PREFETCH_TO_WRITE(first + i);
}

#ifdef ONE_LANE
#define LANE 0
#define LANES 1
#define SHARED
#define UNSHARED restrict
#define SYNC()
#define NEXT(count) count++
#define INCREASE(total, value) (total += value)
/* Rows lie anywhere in memory. A GPU hides that wait behind its other lanes. */
#define FETCH_AHEAD(row, ints) prefetch_ints((global const int *)(row), ints)
#else
#define LANE ((int)get_local_id(0))
#define LANES ((int)get_local_size(0))
#define SHARED local
/* Given `restrict`, a compiler may carry what one lane read past a barrier and another's write. */
#define UNSHARED
#define SYNC() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#define NEXT(count) atomic_inc(&count)
#define INCREASE(total, value) atomic_add(&total, value)
#define FETCH_AHEAD(row, ints)
#endif

#define EACH(i, count) for (int i = LANE; i < (count); i += LANES)
/* Two nested loops, in which a team of lanes reads one short row together. */
#define TEAM_SIZE min(16, LANES)
#define EACH_TEAM(i, count) for (int i = LANE / TEAM_SIZE; i < (count); i += LANES / TEAM_SIZE)
#define EACH_MEMBER(i, count) for (int i = LANE % TEAM_SIZE; i < (count); i += TEAM_SIZE)
#define BLOCK_START(group, rows) ((long)(rows) * (group) / get_num_groups(0))
#define EACH_ROW(row, first, rows)                                                                 \
    for (long row = first + BLOCK_START(get_group_id(0), rows),                                    \
              last = first + BLOCK_START(get_group_id(0) + 1, rows);                               \
         row < last; row++)
/* For rows that are too quick to share: each lane takes its own. */
#define EACH_ROW_ALONE(row, rows)                                                                  \
    for (long row = get_global_id(0); row < rows; row += get_global_size(0))

kernel void clear(int rows, int length, global int *restrict array)
{
    EACH_ROW(row, 0, rows)
        EACH(i, length)
            array[row * length + i] = 0;
}

/* Three to the power of `steps`, the slow way, by which to check a driver's clock and loops. */
kernel void spin(int steps, global uint *power)
{
    uint value = 1;
    SCALAR for (int step = 0; step < steps; step++)
        value *= 3;
    *power = value;
}
