// Poisson's equation in the unit cube, by trilinear finite elements and conjugate gradients. The source is
// that of u = 64 x (1 - x) y (1 - y) z (1 - z), which is 0 on the faces and 1 in the middle. In this folder:
//
//     cc poisson.c $(pkg-config --cflags --libs texelflow) -o poisson
//     ./poisson fragment 32
#include <stdio.h>
#include <stdlib.h>

#include <texelflow.h>

static double sum_of(txf_lattice *lattice, const char *field, int channel, txf_error *error) {
    txf_totals totals;
    txf_lattice_reduce(lattice, field, channel, &totals, error);
    return totals.sum;
}

// A cell of the lattice is a node inside the cube, and its ghosts are those on the faces.
static void declare(txf_lattice *lattice, int elements, txf_error *error) {
    txf_border zero[6];
    for (int face = 0; face < 6; face++) zero[face] = (txf_border){TXF_BORDER_VALUE, 0};
    txf_lattice_add_field(lattice, "guess", 3, 0, NULL, error); // u, the residual r, and r squared
    txf_lattice_add_field(lattice, "direction", 1, 1, zero, error);
    txf_lattice_add_field(lattice, "product", 2, 0, NULL, error);
    txf_lattice_set_parameter(lattice, "h", 1.0F / (float)elements, error);
    txf_lattice_set_parameter(lattice, "alpha", 0, error);
    txf_lattice_set_parameter(lattice, "beta", 0, error);
}

// Returns the iterations that it took to shrink the residual a millionfold.
static int solve(txf_lattice *lattice, txf_error *error) {
    int start = txf_lattice_add_kernel(lattice, "start.h", NULL, "guess", error);
    int turn = txf_lattice_add_kernel(lattice, "turn.h", NULL, "direction", error);
    int apply = txf_lattice_add_kernel(lattice, "apply.h", NULL, "product", error);
    int advance = txf_lattice_add_kernel(lattice, "advance.h", NULL, "guess", error);

    txf_lattice_run(lattice, start, error);
    double first = sum_of(lattice, "guess", 2, error), square = first;
    int iterations = 0;
    for (; square > 1e-12 * first && iterations < 10000; iterations++) { // after an error it is NaN
        txf_lattice_run(lattice, turn, error);
        txf_lattice_run(lattice, apply, error);
        txf_lattice_set_parameter(lattice, "alpha", (float)(square / sum_of(lattice, "product", 1, error)),
                                  error);
        txf_lattice_run(lattice, advance, error);
        double next = sum_of(lattice, "guess", 2, error);
        txf_lattice_set_parameter(lattice, "beta", (float)(next / square), error);
        square = next;
    }
    return iterations;
}

int main(int argc, char **argv) {
    int elements = argc > 2 ? (int)strtol(argv[2], NULL, 10) : 32;
    txf_error error = {0};
    txf_context *context = txf_context_open(argc > 1 ? argv[1] : NULL, NULL, &error);
    txf_lattice *lattice = txf_lattice_create(context, elements - 1, elements - 1, elements - 1, &error);
    declare(lattice, elements, &error);
    int iterations = solve(lattice, &error);
    txf_totals u;
    if (!txf_lattice_reduce(lattice, "guess", 0, &u, &error))
        fprintf(stderr, "%s\n", error.message);
    else if (txf_context_rank(context) == 0)
        printf("%d iterations on %s: the peak is %.6f (exactly 1), and the mean %.6f (exactly %.6f)\n",
               iterations, txf_context_device(context), u.greatest, u.sum / elements / elements / elements,
               8.0 / 27);
    txf_lattice_destroy(lattice);
    txf_context_close(context);
    return (int)error.status;
}
