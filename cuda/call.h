// The first argument of every CUDA kernel, as both the host and the device see it.
#pragma once

struct txf_cuda_bricks {
    int lo[3], hi[3], size[3], count[3]; // as in txf_bricks
    unsigned long long inverses[2];      // 2^63 over the first two counts, rounded up
};

struct txf_cuda_call {
    unsigned long long inputs[4], output;
    float dither[4];
    struct txf_cuda_bricks boxes[6]; // blockIdx.y picks one, and blockIdx.x a brick of it
};
