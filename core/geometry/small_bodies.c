#include "core/geometry/small_bodies.h"

static const double MIN_FILL = 0.15; // of the cell that opens a row

static bool in_one_row(const txf_touched_cell *a, const txf_touched_cell *b) {
    return a->cell[1] == b->cell[1] && a->cell[2] == b->cell[2];
}

static int count_rows(const txf_touched_cell *cells, int count) {
    int rows = 0;
    for (int i = 0; i < count; i++) {
        bool opens = cells[i].solid;
        for (int j = 0; j < i; j++) opens &= !(cells[j].solid && in_one_row(&cells[i], &cells[j]));
        rows += opens;
    }
    return rows;
}

// Among equals, the lowest.
static int best_of(const txf_touched_cell *cells, const double *scores, int count) {
    int best = 0;
    for (int i = 1; i < count; i++)
        if (scores[i] > scores[best] || (scores[i] == scores[best] && cells[i].cell[2] < cells[best].cell[2]))
            best = i;
    return best;
}

// First comes the fullest cell of each of the fullest rows, then the rest of those rows, and then all others.
static void rank(const txf_touched_cell *cells, int count, int rows, double *priority) {
    double row_score[TXF_MAX_SMALL_BODY];
    for (int i = 0; i < count; i++) {
        priority[i] = cells[i].fill;
        row_score[i] = 1e-6 * cells[i].fill;
        for (int j = 0; j < count; j++) row_score[i] += in_one_row(&cells[i], &cells[j]) ? cells[j].fill : 0;
        if (cells[i].fill < MIN_FILL) row_score[i] = 0;
    }
    for (int best; rows-- > 0 && row_score[best = best_of(cells, row_score, count)] > 0;)
        for (int i = 0; i < count; i++) {
            if (!in_one_row(&cells[i], &cells[best])) continue;
            priority[i] += i == best ? 4 : cells[i].fill < MIN_FILL ? 0 : 2;
            row_score[i] = 0;
        }
    // A cell comes no later than those that it carries.
    for (int i = 0; i < count; i++)
        for (int j = 0; j < count; j++)
            if (cells[i].cell[0] == cells[j].cell[0] && cells[i].cell[1] == cells[j].cell[1] &&
                cells[i].cell[2] < cells[j].cell[2] && cells[i].fill >= cells[j].fill &&
                priority[j] > priority[i])
                priority[i] = priority[j];
}

int txf_arrange_in_rows(txf_touched_cell *cells, int count, int rows) {
    if (count < 1 || count_rows(cells, count) == rows) return count_rows(cells, count);
    double priority[TXF_MAX_SMALL_BODY];
    rank(cells, count, rows, priority);
    int solid = 0;
    for (int i = 0; i < count; i++) {
        solid += cells[i].solid;
        cells[i].solid = false;
    }
    while (solid-- > 0) {
        int best = best_of(cells, priority, count);
        cells[best].solid = true;
        priority[best] = -1;
    }
    return count_rows(cells, count);
}
