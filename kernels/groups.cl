/* Loops that suit both CPUs and GPUs. A work-group takes a block of rows, and its work-items are
 * its lanes, of which it has a power of two. The host defines ONE_LANE where a group is a single
 * work-item, as on a CPU, which then needs neither atomics nor barriers.
 * With ONE_LANE this file follows rlsim_cpu.cl. */

#ifdef ONE_LANE
#define LANE 0
#define LANES 1
#define SHARED
#define SYNC()
#define NEXT(count) count++
#define INCREASE(total, value) (total += value)
/* Rows lie anywhere in memory. A GPU hides that wait behind its other lanes. */
#define FETCH_AHEAD(row, ints) prefetch_ints((global const int *)(row), ints)
#else
#define LANE ((int)get_local_id(0))
#define LANES ((int)get_local_size(0))
#define SHARED local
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
#define EACH_ROW(row, rows)                                                                        \
    for (long row = (long)rows * get_group_id(0) / get_num_groups(0),                              \
              last = (long)rows * (get_group_id(0) + 1) / get_num_groups(0);                       \
         row < last; row++)
/* For rows that are too quick to share: each lane takes its own. */
#define EACH_ROW_ALONE(row, rows)                                                                  \
    for (long row = get_global_id(0); row < rows; row += get_global_size(0))
