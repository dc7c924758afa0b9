// The kernel of beam: delay and sum. Each direction undoes the phase that it would give every antenna.
FN void kernel(Cell cell, Parameters p) {
    float l = 2.0 * FLOAT(cell.x) / FLOAT(CELLS_X) - 1.0, m = 2.0 * FLOAT(cell.y) / FLOAT(CELLS_Y) - 1.0;
    float real = 0.0, imaginary = 0.0, antennas = FLOAT(cells_x(PLACE));
    for (int i = 0; i < cells_x(PLACE); i++) {
        float turns = l * load_at(PLACE, 0, i, 0, 0) + m * load_at(PLACE, 1, i, 0, 0);
        float phase = 2.0 * pi * (turns - floor(turns)), c = cos(phase), s = sin(phase);
        float a = load_at(VOLTAGE, 0, i, 0, 0), b = load_at(VOLTAGE, 1, i, 0, 0);
        real += a * c + b * s;
        imaginary += b * c - a * s;
    }
    store(cell, 0, (real * real + imaginary * imaginary) / (antennas * antennas));
}
