// The kernel of sort: a compare-and-swap as a gather. Both cells of a pair compare, and each keeps its own
// key.
FN void kernel(Cell cell, Parameters p) {
    int distance = INT(p.distance);
    bool is_first = cell.x / distance % 2 == 0, ascends = cell.x / INT(p.run) % 2 == 0;
    float own = load(cell, KEYS, 0, 0, 0, 0);
    float other = load_at(KEYS, 0, is_first ? cell.x + distance : cell.x - distance, 0, 0);
    store(cell, 0, is_first == ascends ? min(own, other) : max(own, other));
}
