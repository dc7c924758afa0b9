// The kernel of scan: a pass of Hillis and Steele's algorithm, which doubles the run that each cell has
// summed.
FN void kernel(Cell cell, Parameters p) {
    int earlier = cell.x - INT(p.distance);
    store(cell, 0, load(cell, SUM, 0, 0, 0, 0) + (earlier < 0 ? 0.0 : load_at(SUM, 0, earlier, 0, 0)));
}
