// Three examples as one would write them in CUDA alone, for by_hand.c. SIDE, the cells along each axis, is
// defined before.

// heat: a periodic cube. A thread walks up a column, and keeps the cells below and above in registers.
extern "C" __global__ void heat(const float *__restrict__ from, float *__restrict__ to, float rate) {
    const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y, depth = 8;
    auto at = [=](int i, int j, int k) {
        return (i & (SIDE - 1)) + SIDE * ((j & (SIDE - 1)) + SIDE * (k & (SIDE - 1)));
    };
    int z = depth * blockIdx.z;
    float below = from[at(x, y, z - 1)], here = from[at(x, y, z)];
#pragma unroll
    for (int i = 0; i < depth; i++, z++) {
        float above = from[at(x, y, z + 1)];
        float around = from[at(x - 1, y, z)] + from[at(x + 1, y, z)] + from[at(x, y - 1, z)] +
                       from[at(x, y + 1, z)] + below + above;
        to[at(x, y, z)] = here + rate * (around - 6.0f * here);
        below = here;
        here = above;
    }
}

// filter: a plane for each colour. A block loads its tile and a rim into shared memory.
extern "C" __global__ void filter(const float *__restrict__ from, float *__restrict__ to, float amount) {
    const float weights[] = {0.0625f, 0.25f, 0.375f, 0.25f, 0.0625f};
    __shared__ float tile[36][36];
    const int left = 32 * blockIdx.x, bottom = 32 * blockIdx.y, plane = SIDE * SIDE * blockIdx.z;
    for (int i = threadIdx.x + 32 * threadIdx.y; i < 36 * 36; i += 256)
        tile[i / 36][i % 36] = from[plane + min(max(left + i % 36 - 2, 0), SIDE - 1) +
                                    SIDE * min(max(bottom + i / 36 - 2, 0), SIDE - 1)];
    __syncthreads();
#pragma unroll
    for (int row = 0; row < 4; row++) {
        int x = threadIdx.x, y = 4 * threadIdx.y + row;
        float here = tile[y + 2][x + 2], blurred = 0;
#pragma unroll
        for (int i = 0; i < 25; i++) blurred += weights[i % 5] * weights[i / 5] * tile[y + i / 5][x + i % 5];
        to[plane + left + x + SIDE * (bottom + y)] = here + amount * (here - blurred);
    }
}

// nbody's kick from rest: the stars pass through shared memory in tiles (Nyland, Harris and Prins 2007).
extern "C" __global__ void nbody(const float4 *__restrict__ stars, float4 *__restrict__ velocities,
                                 float softening) {
    __shared__ float4 tile[256];
    const int i = 256 * blockIdx.x + threadIdx.x;
    const float4 own = stars[i];
    float ax = 0, ay = 0, az = 0;
    for (int first = 0; first < SIDE; first += 256) {
        tile[threadIdx.x] = stars[first + threadIdx.x];
        __syncthreads();
#pragma unroll 16
        for (int j = 0; j < 256; j++) {
            float dx = tile[j].x - own.x, dy = tile[j].y - own.y, dz = tile[j].z - own.z;
            float nearness = rsqrtf(softening * softening + dx * dx + dy * dy + dz * dz);
            float pull = tile[j].w * nearness * nearness * nearness;
            ax += pull * dx;
            ay += pull * dy;
            az += pull * dz;
        }
        __syncthreads();
    }
    velocities[i] = make_float4(ax, ay, az, 0);
}
