// The kernel of matmul: each cell is the dot product of a row and a column.
FN void kernel(Cell cell, Parameters p) {
    float sum = 0.0;
    for (int k = 0; k < cells_x(LEFT); k++)
        sum += load_at(LEFT, 0, k, cell.y, 0) * load_at(RIGHT, 0, cell.x, k, 0);
    store(cell, 0, sum);
}
