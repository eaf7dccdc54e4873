/* RL-Sim* (Okada and Pedronette): what its two forms share. Follows groups.cl.
 *
 * There are n ranked lists of `length` ids, each starting with its own. An iteration scores every
 * entry of a list by how much the two photos' top k overlap, then sorts the list by that score.
 *
 *   take_tops          Pack the top k of every list together.
 *   initialise         Invert them: for each photo, which lists hold it there?
 *   update_distances   Add up a list's scores from the holders of its own top k, in about k * k
 *                      steps. The entries that score are its hits; most entries do not.
 *   sort_lists         Move the hits to the front, best first. The rest keep their order.
 *
 * The inverted lists are the iteration's snapshot. Once they are built, no list is read or written
 * on behalf of another. So lists are sorted in place, a tile of rows at a time, without a race, and
 * devices that share a collection need only each other's top k.
 */

/* A holder is a list that has some photo in its top k. This is where one photo's holders lie. */
typedef struct {
    int start, end;
} Span;

/* Two lists score the lesser of their two weights for each photo that both hold. A cap of 1 counts
 * those photos, which orders as Jaccard does; a cap of k gives the intersection measure. */
int weight_at(int position, int k, int cap)
{
    return min(k - position, cap);
}

/* A tile's lists start at `first_row` of the collection. */
kernel void take_tops(global const int *restrict lists, int first_row, int rows, int length, int k,
                      global int *restrict tops)
{
    EACH_ROW(row, 0, rows) {
        FETCH_AHEAD(lists + (row + 16) * length, k + 15);
        EACH(position, k)
            tops[(first_row + row) * k + position] = lists[row * length + position];
    }
}
