// The kernel of filter: an unsharp mask, which adds the difference from a 5 x 5 Gaussian blur.
FN float weight(int offset) { return offset == 0 ? 0.375 : abs(offset) == 1 ? 0.25 : 0.0625; }

FN void kernel(Cell cell, Parameters p) {
    for (int colour = 0; colour < 3; colour++) {
        float here = load(cell, PHOTO, colour, 0, 0, 0), blurred = 0.0;
        for (int dy = -2; dy <= 2; dy++)
            for (int dx = -2; dx <= 2; dx++)
                blurred += weight(dx) * weight(dy) * load(cell, PHOTO, colour, dx, dy, 0);
        store(cell, colour, here + p.amount * (here - blurred));
    }
}
