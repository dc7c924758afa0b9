// Random numbers for users' kernels: a hash of the cell and a seed, with the same bits on every back end.
// GLSL 1.20 has no bit operations, so it is a Feistel network on four digits in base 4096. They are floats,
// in which a product of two digits is exact.
#pragma once

STRUCT(TxfDigits) { float a, b, c, d; };

FN float txf_high_digit(float value) { return floor(value * (1.0f / 4096.0f)); }
FN float txf_low_digit(float value) { return value - 4096.0f * txf_high_digit(value); }

// The round function takes the middle of a product, where every bit of both factors counts.
FN TxfDigits txf_round(TxfDigits s, float key) {
    float middle = floor(s.d * txf_low_digit(s.d + s.c + key) * (1.0f / 64.0f));
    float next = txf_low_digit(s.a + middle + 29.0f * s.d + key);
    s.a = s.b;
    s.b = s.c;
    s.c = s.d;
    s.d = next;
    return s;
}

FN TxfDigits txf_absorb(TxfDigits s, float a, float b, float c, float d) {
    s.a = txf_low_digit(s.a + txf_low_digit(a));
    s.b = txf_low_digit(s.b + txf_low_digit(b));
    s.c = txf_low_digit(s.c + txf_low_digit(c));
    s.d = txf_low_digit(s.d + txf_low_digit(d));
    s = txf_round(txf_round(txf_round(txf_round(s, 1237.0f), 2731.0f), 3571.0f), 911.0f);
    return txf_round(txf_round(txf_round(txf_round(s, 1993.0f), 3079.0f), 557.0f), 2389.0f);
}

// Uniform in [0, 1), with 24 bits.
FN float txf_random(Cell cell, float seed) {
    float x = FLOAT(cell.x), y = FLOAT(cell.y), z = FLOAT(cell.z), whole = floor(seed);
    TxfDigits s;
    s.a = s.b = s.c = 0.0f;
    s.d = floor(4096.0f * (seed - whole));
    s = txf_absorb(s, txf_high_digit(z), txf_high_digit(y), txf_high_digit(x), txf_high_digit(whole));
    s = txf_absorb(s, whole, z, y, x);
    return (4096.0f * s.d + s.c) * (1.0f / 16777216.0f);
}
