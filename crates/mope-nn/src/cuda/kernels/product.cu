// A tiled matrix product, compiled once for each combination of these macros that is used:
//   TILE                               the side of a block's tile of the output: 32, 64 or 128
//   LEFT_TRANSPOSED, RIGHT_TRANSPOSED  0 or 1
//   TF32                               1 for the tensor cores, and 0 for plain f32
//   STAGES                             the slabs of both operands that fit in shared memory
//
// cuBLAS would fix each shape and pointer in a CUDA graph, and ours change with every batch. It also
// picks its order of summation by the number of rows, which enumeration cannot allow.

// A slab is a tile's rows of an operand over this much of the depth.
constexpr int SLAB_DEPTH = 2048 / TILE;
// Room for a slab in either layout, with the padding that avoids bank conflicts.
constexpr int SLAB = 2560;
// A warp has `ROW_STEPS` × 4 fragments of 16 × 8. Where a tile is too small for eight warps, they
// split each slab's depth into slices.
constexpr int ROW_STEPS = TILE == 128 ? 4 : 2, COL_STEPS = 4;
constexpr int WARP_COLS = TILE / (8 * COL_STEPS), TILE_WARPS = TILE / (16 * ROW_STEPS) * WARP_COLS;
constexpr int SLICES = BLOCK / WARP / TILE_WARPS;

// Copies `valid` floats to shared memory, and pads them with zeros to `N`.
template <int N>
BODY fetch(float* to, const float* from, u32 valid) {
#if __CUDA_ARCH__ >= 800
    const u32 address = (u32)__cvta_generic_to_shared(to);
    if constexpr (N == 4) {
        asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;" ::"r"(address), "l"(from), "r"(4 * valid) : "memory");
    } else {
        asm volatile("cp.async.ca.shared.global [%0], [%1], 4, %2;" ::"r"(address), "l"(from), "r"(4 * valid) : "memory");
    }
#else
    LANES to[i] = i < valid ? from[i] : 0;
#endif
}

// Ends a group of fetches.
BODY commit() {
#if __CUDA_ARCH__ >= 800
    asm volatile("cp.async.commit_group;" ::: "memory");
#endif
}

// Waits until the block has at most this many groups in flight.
template <int GROUPS>
BODY await() {
#if __CUDA_ARCH__ >= 800
    asm volatile("cp.async.wait_group %0;" ::"n"(GROUPS) : "memory");
#endif
    __syncthreads();
}

// An operand as `side` vectors of `depth` values. `ALONG` says that a vector is contiguous.
template <bool ALONG>
struct Operand {
    static constexpr int WIDTH = ALONG ? SLAB_DEPTH : TILE, PITCH = WIDTH + (ALONG ? 4 : 8);
    const float* values;
    u32 side, depth;

    // Fetches the slab that starts at vector `first` and depth `from`, with zeros from depth `end`.
    BODY load(float* slab, u32 first, u32 from, u32 end) const {
        const u32 stride = ALONG ? depth : side, rows = ALONG ? side : end, cols = ALONG ? end : side;
        const bool aligned = stride % 4 == 0 && (u64)values % 16 == 0;
#pragma unroll
        for (int round = 0; round < TILE * SLAB_DEPTH / (4 * BLOCK); round++) {
            const u32 place = 4 * (round * BLOCK + threadIdx.x), down = place / WIDTH, across = place % WIDTH;
            const u32 row = (ALONG ? first : from) + down, col = (ALONG ? from : first) + across;
            const u32 valid = row < rows && col < cols ? min(cols - col, 4u) : 0;
            const float* source = values + (valid ? row * stride + col : 0);
            float* target = slab + down * PITCH + across;
            if (aligned) {
                fetch<4>(target, source, valid);
            } else {
#pragma unroll 1
                for (u32 i = 0; i < 4; i++) fetch<1>(target + i, source + (i < valid ? i : 0), i < valid);
            }
        }
    }

    static __device__ __forceinline__ float at(const float* slab, int vector, int k) {
        return slab[ALONG ? vector * PITCH + k : k * PITCH + vector];
    }
};
typedef Operand<!LEFT_TRANSPOSED> Left;
typedef Operand<RIGHT_TRANSPOSED> Right;

// A thread's outputs, laid out as `mma.m16n8k8` has them: in each fragment, two adjacent columns of
// two rows that are 8 apart.
typedef float Sums[ROW_STEPS][COL_STEPS][4];
#define UNROLLED(index, limit) _Pragma("unroll") for (int index = 0; index < (limit); index++)

// The tensor cores drop 13 bits, so adding half of that first rounds to the nearest. `cvt.rna`
// takes more instructions, to keep a NaN that this can turn into zero; training checks for those.
__device__ __forceinline__ u32 tf32(float value) { return __float_as_uint(value) + 0x1000; }

// Adds eight of the depth, from `k`, to the sums of the warp whose tile starts at `row` and `col`.
BODY accumulate(Sums& sums, const float* left, const float* right, int row, int col, int k) {
    const int group = threadIdx.x % WARP / 4, member = threadIdx.x % 4;
#if TF32 && __CUDA_ARCH__ >= 800
    u32 a[ROW_STEPS][4], b[COL_STEPS][2];
    UNROLLED(m, ROW_STEPS) UNROLLED(i, 4) a[m][i] = tf32(Left::at(left, row + 16 * m + group + i % 2 * 8, k + member + i / 2 * 4));
    UNROLLED(n, COL_STEPS) UNROLLED(i, 2) b[n][i] = tf32(Right::at(right, col + 8 * n + group, k + member + i * 4));
    UNROLLED(m, ROW_STEPS) UNROLLED(n, COL_STEPS) {
        asm("mma.sync.aligned.m16n8k8.row.col.f32.tf32.tf32.f32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};"
            : "+f"(sums[m][n][0]), "+f"(sums[m][n][1]), "+f"(sums[m][n][2]), "+f"(sums[m][n][3])
            : "r"(a[m][0]), "r"(a[m][1]), "r"(a[m][2]), "r"(a[m][3]), "r"(b[n][0]), "r"(b[n][1]));
    }
#else
#pragma unroll 4
    for (int step = k; step < k + 8; step++) {
        UNROLLED(m, ROW_STEPS) UNROLLED(n, COL_STEPS) UNROLLED(i, 4) {
            sums[m][n][i] = fmaf(Left::at(left, row + 16 * m + group + i / 2 * 8, step),
                                 Right::at(right, col + 8 * n + 2 * member + i % 2, step), sums[m][n][i]);
        }
    }
#endif
}

// `out = addend + left × right`. The addend may be null or `out`, and its rows are `addend_stride`
// apart. Each `part_depth` of the depth, a multiple of 4, makes a matrix of its own in `out` (split-K).
BODY product(u32 at, float* out, const float* left, const float* right, const float* addend, u32 addend_stride,
             u32 rows, u32 cols, u32 depth, u32 part_depth) {
    extern __shared__ __align__(16) float shared[];
    const u32 across = (cols + TILE - 1) / TILE, down = (rows + TILE - 1) / TILE, tile = at / BLOCK;
    const u32 first_col = tile % across * TILE, first_row = tile / across % down * TILE, part = tile / across / down;
    const u32 from = part * part_depth, end = min(depth, from + part_depth);
    const int warp = threadIdx.x / WARP % TILE_WARPS, slice = threadIdx.x / WARP / TILE_WARPS, lane = threadIdx.x % WARP;
    const int warp_row = warp / WARP_COLS * 16 * ROW_STEPS, warp_col = warp % WARP_COLS * 8 * COL_STEPS;

    // A software pipeline: the fetches run `STAGES - 1` slabs ahead of the arithmetic.
    Sums sums = {};
    const int slabs = (end - from + SLAB_DEPTH - 1) / SLAB_DEPTH;
    for (int slab = 1 - STAGES, stage = 0; slab < slabs; slab++) {
        if (slab >= 0) await<STAGES - 2>();
        if (const int ahead = slab + STAGES - 1; ahead < slabs) {
            Left{left, rows, depth}.load(shared + 2 * stage * SLAB, first_row, from + ahead * SLAB_DEPTH, end);
            Right{right, cols, depth}.load(shared + (2 * stage + 1) * SLAB, first_col, from + ahead * SLAB_DEPTH, end);
        }
        commit();
        stage = stage + 1 == STAGES ? 0 : stage + 1;
        if (slab < 0) continue;
        const float* ready = shared + 2 * stage * SLAB;
        UNROLLED(step, SLAB_DEPTH / 8 / SLICES) accumulate(sums, ready, ready + SLAB, warp_row, warp_col, 8 * (step * SLICES + slice));
    }
    await<0>();

    if constexpr (SLICES > 1) {
        const auto place = [&](int slice, int m, int n) {
            return (float4*)shared + (((slice * TILE_WARPS + warp) * ROW_STEPS + m) * COL_STEPS + n) * WARP + lane;
        };
        UNROLLED(m, ROW_STEPS) UNROLLED(n, COL_STEPS) {
            if (slice > 0) *place(slice, m, n) = make_float4(sums[m][n][0], sums[m][n][1], sums[m][n][2], sums[m][n][3]);
        }
        __syncthreads();
        for (int other = 1; slice == 0 && other < SLICES; other++) {
            UNROLLED(m, ROW_STEPS) UNROLLED(n, COL_STEPS) {
                const float4 term = *place(other, m, n);
                sums[m][n][0] += term.x, sums[m][n][1] += term.y, sums[m][n][2] += term.z, sums[m][n][3] += term.w;
            }
        }
        __syncthreads();
        if (slice > 0) return;
    }

    out += part * rows * cols;
    const u32 row = first_row + warp_row + lane / 4, col = first_col + warp_col + 2 * (lane % 4);
    // Every load comes before any store, since the addend may be the output.
    if (addend) {
        UNROLLED(m, ROW_STEPS) UNROLLED(n, COL_STEPS) UNROLLED(i, 4) {
            const u32 y = row + 16 * m + i / 2 * 8, x = col + 8 * n + i % 2;
            if (y < rows && x < cols) sums[m][n][i] += addend[y * addend_stride + x];
        }
    }
    const bool in_pairs = cols % 2 == 0 && (u64)out % 8 == 0;
    UNROLLED(m, ROW_STEPS) UNROLLED(n, COL_STEPS) UNROLLED(half, 2) {
        const u32 y = row + 16 * m + half * 8, x = col + 8 * n;
        const float2 pair = make_float2(sums[m][n][2 * half], sums[m][n][2 * half + 1]);
        if (y >= rows || x >= cols) continue;
        float* target = out + (y * cols + x);
        if (in_pairs) {
            *(float2*)target = pair;
        } else {
            target[0] = pair.x;
            if (x + 1 < cols) target[1] = pair.y;
        }
    }
}

extern "C" __global__ void __launch_bounds__(BLOCK, 2) multiply(const Launch* launch) { run<product>(launch); }
