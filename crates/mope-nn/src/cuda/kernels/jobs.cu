// How a kernel finds its work. This file is compiled before each of the others.
//
// A launch runs a list of jobs, each a call of one function on some threads. The list, with every
// size and pointer, lies in the GPU's memory and not in the launch. So a CUDA graph can be replayed
// on a batch of another shape, and one launch serves many experts. `queue.rs` writes these structs.

typedef unsigned int u32;
typedef unsigned long long u64;

#define BLOCK 256
#define WARP 32

struct Job {
    u32 first_block, threads;
    u64 arguments[11];
};

struct Launch {
    const Job* jobs;
    u32 count, blocks;
};

// `N` adjacent values, which are loaded and stored at once.
template <int N>
struct alignas(4 * N) Floats {
    float lane[N];
};
#define LANES _Pragma("unroll") for (int i = 0; i < N; i++)

// An argument as the type of its parameter.
struct Argument {
    u64 bits;

    __device__ operator u32() const { return (u32)bits; }
    __device__ operator float() const { return __uint_as_float((u32)bits); }
    template <typename T>
    __device__ operator T*() const { return (T*)bits; }
};

// Calls `body(at, arguments...)` with as many arguments as it takes.
template <typename... Parameters, typename... Loaded>
__device__ __forceinline__ void call(void (*body)(u32, Parameters...), u32 at, const Job* job, Loaded... loaded) {
    if constexpr (sizeof...(Loaded) < sizeof...(Parameters)) {
        call(body, at, job, loaded..., Argument{job->arguments[sizeof...(Loaded)]});
    } else {
        const bool has_work = at < job->threads;
#if __CUDA_ARCH__ >= 900
        // Programmatic dependent launch: all of the above overlaps the previous kernel.
        asm volatile("griddepcontrol.wait;\n\tgriddepcontrol.launch_dependents;" ::: "memory");
#endif
        if (has_work) body(at, loaded...);
    }
}

// A grid-stride loop over the jobs' blocks, so a grid of any size is correct.
template <auto body>
__device__ __forceinline__ void run(const Launch* launch) {
    const Job* jobs = launch->jobs;
    const u32 count = launch->count, blocks = launch->blocks;
    for (u32 block = blockIdx.x; block < blocks; block += gridDim.x) {
        u32 low = 0;
        for (u32 high = count; high - low > 1;) {
            const u32 middle = (low + high) / 2;
            (jobs[middle].first_block <= block ? low : high) = middle;
        }
        call(body, (block - jobs[low].first_block) * BLOCK + threadIdx.x, jobs + low);
    }
}

#define EXPORT(name, body) \
    extern "C" __global__ void name(const Launch* launch) { run<body>(launch); }
#define KERNEL(body) EXPORT(body##_x1, body)
// Also exports a version that takes four floats a thread. Its `cols` counts those fours.
#define VECTOR_KERNEL(body) EXPORT(body##_x1, body<1>) EXPORT(body##_x4, body<4>)
#define BODY __device__ __forceinline__ void
