// The kernel of julia: a cell's colour says how soon z, squared and shifted again and again, escapes.
FN void kernel(Cell cell, Parameters p) {
    float x = 3.2 * (cell.x - CELLS_X / 2) / CELLS_X, y = 3.2 * (cell.y - CELLS_Y / 2) / CELLS_X, turns = 0.0;
    for (int i = 0; i < 250 && x * x + y * y < 4.0; i++, turns++) {
        float next = x * x - y * y + p.real;
        y = 2.0 * x * y + p.imaginary;
        x = next;
    }
    for (int colour = 0; colour < 3; colour++) store(cell, colour, pow(turns / 250.0, 1.2 - 0.35 * colour));
}
