// The fused kernels, compiled by NVRTC when the device opens. `Device` documents what each does.
//
// The first argument is the number of threads that have work. Kernels that reduce a row give it a
// whole warp. None uses atomics, so a run gives the same numbers every time.

typedef unsigned int u32;
typedef unsigned long long u64;

#define KERNEL extern "C" __global__ void
#define WARP 32
// Declares `at`, this thread's number.
#define THREAD                                                 \
    const u64 at = (u64)blockIdx.x * blockDim.x + threadIdx.x; \
    if (at >= count) return
// Declares `job`, this warp's number, and `lane`.
#define WARP_JOB \
    THREAD;      \
    const u64 job = at / WARP, lane = at % WARP
#define EACH(index, limit) for (u64 index = lane; index < (limit); index += WARP)

__device__ float warp_sum(float value) {
    for (int gap = WARP / 2; gap > 0; gap /= 2) value += __shfl_xor_sync(0xffffffffu, value, gap);
    return value;
}

__device__ float warp_max(float value) {
    for (int gap = WARP / 2; gap > 0; gap /= 2) value = fmaxf(value, __shfl_xor_sync(0xffffffffu, value, gap));
    return value;
}

__device__ float warp_dot(const float* left, const float* right, u64 length, u64 lane) {
    float sum = 0;
    EACH(col, length) sum += left[col] * right[col];
    return warp_sum(sum);
}

__device__ float sigmoid(float x) { return 1 / (1 + expf(-x)); }

// Rows

KERNEL repeat_row(u64 count, float* out, const float* row, u64 cols) {
    THREAD;
    out[at] = row[at % cols];
}

KERNEL gather(u64 count, float* out, const float* source, const u32* rows, u64 cols) {
    THREAD;
    out[at] = source[rows[at / cols] * cols + at % cols];
}

// `moves` holds (target, source) pairs in order, and `starts` where each target's begin.
KERNEL scatter_add(u64 count, float* out, const float* source, const u32* moves, const u32* starts, u64 cols) {
    THREAD;
    const u64 group = at / cols, col = at % cols;
    float sum = 0;
    for (u64 move = starts[group]; move < starts[group + 1]; move++) sum += source[moves[2 * move + 1] * cols + col];
    out[moves[2 * (u64)starts[group]] * cols + col] += sum;
}

KERNEL add_row_sum(u64 count, float* out, const float* source, u64 rows, u64 cols) {
    WARP_JOB;
    float sum = 0;
    EACH(row, rows) sum += source[row * cols + job];
    sum = warp_sum(sum);
    if (lane == 0) out[job] += sum;
}

// Elements

KERNEL relu(u64 count, float* values) {
    THREAD;
    if (values[at] < 0) values[at] = 0;
}

KERNEL relu_backward(u64 count, float* gradient, const float* output) {
    THREAD;
    if (!(output[at] > 0)) gradient[at] = 0;
}

// The hash of `Dropout::factor`.
KERNEL dropout(u64 count, float* values, u64 seed, u64 threshold, float scale) {
    THREAD;
    u32 hash = ((u32)at * 0x9e3779b9u) ^ (u32)seed;
    hash = (hash ^ (hash >> 16)) * 0x85ebca6bu;
    hash = (hash ^ (hash >> 13)) * 0xc2b2ae35u;
    values[at] *= hash < threshold ? 0 : scale;
}

KERNEL gelu(u64 count, float* out, const float* input) {
    THREAD;
    out[at] = input[at] * (0.5f + 0.5f * erff(input[at] * 0.70710678f));
}

KERNEL gelu_backward(u64 count, float* d_input, const float* input, const float* d_output) {
    THREAD;
    const float x = input[at];
    d_input[at] = d_output[at] * (0.5f + 0.5f * erff(x * 0.70710678f) + x * 0.39894228f * expf(-0.5f * x * x));
}

KERNEL move_onto(u64 count, float* sum, float* term) {
    THREAD;
    sum[at] += term[at];
    term[at] = 0;
}

KERNEL adam(u64 count, float* weights, float* first, float* second, float* gradient, float beta1, float beta2,
            float rate, float epsilon, float shrink) {
    THREAD;
    const float slope = gradient[at];
    const float mean = beta1 * first[at] + (1 - beta1) * slope;
    const float square = beta2 * second[at] + (1 - beta2) * slope * slope;
    weights[at] = weights[at] * shrink - rate * mean / (sqrtf(square) + epsilon);
    first[at] = mean, second[at] = square, gradient[at] = 0;
}

// The LSTM cell

// `gates` may be null.
KERNEL cell(u64 count, const float* inputs, const u32* input_rows, const float* recurrent, const float* parent_c,
            const u32* slots, float* h, float* c, float* gates, u64 width) {
    THREAD;
    const u64 node = at / width, unit = at % width, slot = slots[node];
    float gate[4];
    for (u64 part = 0; part < 4; part++) {
        const u64 col = part * width + unit;
        const float sum = inputs[input_rows[node] * 4 * width + col] + recurrent[slot * 4 * width + col];
        gate[part] = part == 2 ? tanhf(sum) : sigmoid(sum);
        if (gates) gates[node * 4 * width + col] = gate[part];
    }
    const float state = gate[1] * parent_c[slot * width + unit] + gate[0] * gate[2];
    c[at] = state;
    h[at] = gate[3] * tanhf(state);
}

// A thread takes one unit of one parent, whose children begin at its entry of `starts`.
KERNEL cell_backward(u64 count, float* gates, const float* c, const float* parent_c, const u32* starts,
                     const float* d_h, const float* d_c, float* d_recurrent, float* d_parent_c, u64 width) {
    THREAD;
    const u64 parent = at / width, unit = at % width;
    float sums[4] = {0, 0, 0, 0}, d_before = 0;
    for (u64 node = starts[parent]; node < starts[parent + 1]; node++) {
        float* gate = gates + node * 4 * width + unit;
        const float i = gate[0], f = gate[width], g = gate[2 * width], o = gate[3 * width];
        const float squashed = tanhf(c[node * width + unit]), d_out = d_h[node * width + unit];
        const float d_state = d_out * o * (1 - squashed * squashed) + d_c[node * width + unit];
        const float slopes[4] = {d_state * g * i * (1 - i), d_state * parent_c[at] * f * (1 - f),
                                 d_state * i * (1 - g * g), d_out * squashed * o * (1 - o)};
        for (u64 part = 0; part < 4; part++) gate[part * width] = slopes[part], sums[part] += slopes[part];
        d_before += d_state * f;
    }
    for (u64 part = 0; part < 4; part++) d_recurrent[(parent * 4 + part) * width + unit] = sums[part];
    d_parent_c[at] = d_before;
}

// Softmax and its losses

// The softmax of a row whose logits are first multiplied by `sharpness`.
struct Softmax {
    float most, sharpness, scale;

    __device__ Softmax(const float* row, u64 cols, u64 lane, float sharpness) : most(-3e38f), sharpness(sharpness), scale(1) {
        EACH(col, cols) most = fmaxf(most, row[col]);
        most = warp_max(most);
        float sum = 0;
        EACH(col, cols) sum += of(row[col]);
        scale = 1 / warp_sum(sum);
    }

    __device__ float of(float logit) const { return scale * expf((logit - most) * sharpness); }
};

KERNEL softmax(u64 count, float* logits, u64 cols) {
    WARP_JOB;
    float* row = logits + job * cols;
    const Softmax chance(row, cols, lane, 1);
    EACH(col, cols) row[col] = chance.of(row[col]);
}

// `teacher` may be null, and `alpha` is then zero. A lane touches only its own columns.
KERNEL softmax_loss(u64 count, float* logits, const u32* starts, const u32* labels, const float* weights,
                    const float* teacher, float alpha, float temperature, float* losses, u64 cols) {
    WARP_JOB;
    float* row = logits + job * cols;
    const float* taught = teacher ? teacher + job * cols : row;
    const Softmax chance(row, cols, lane, 1);
    const Softmax ours = teacher ? Softmax(row, cols, lane, 1 / temperature) : chance;
    const Softmax theirs = teacher ? Softmax(taught, cols, lane, 1 / temperature) : chance;
    float total = 0, loss = 0;
    for (u32 target = starts[job]; target < starts[job + 1]; target++) {
        total += weights[target];
        if (labels[target] % WARP == lane) loss -= weights[target] * logf(fmaxf(chance.of(row[labels[target]]), 1.2e-38f));
    }
    EACH(col, cols) {
        const float soft = alpha * temperature * (ours.of(row[col]) - theirs.of(taught[col]));
        row[col] = total * ((1 - alpha) * chance.of(row[col]) + soft);
    }
    for (u32 target = starts[job]; target < starts[job + 1]; target++) {
        if (labels[target] % WARP == lane) row[labels[target]] -= (1 - alpha) * weights[target];
    }
    loss = warp_sum(loss);
    if (lane == 0) losses[job] = loss;
}

// The transformer

struct Normal {
    float mean, scale;

    __device__ Normal(const float* row, u64 cols, u64 lane, float epsilon) {
        float sum = 0, squares = 0;
        EACH(col, cols) sum += row[col];
        mean = warp_sum(sum) / cols;
        EACH(col, cols) squares += (row[col] - mean) * (row[col] - mean);
        scale = 1 / sqrtf(warp_sum(squares) / cols + epsilon);
    }

    __device__ float of(float value) const { return (value - mean) * scale; }
};

KERNEL normalise(u64 count, float* out, const float* input, u64 cols, float epsilon) {
    WARP_JOB;
    const Normal normal(input + job * cols, cols, lane, epsilon);
    EACH(col, cols) out[job * cols + col] = normal.of(input[job * cols + col]);
}

KERNEL normalise_backward(u64 count, float* d_input, const float* input, const float* d_output, u64 cols, float epsilon) {
    WARP_JOB;
    const float *row = input + job * cols, *d_row = d_output + job * cols;
    const Normal normal(row, cols, lane, epsilon);
    float mean = 0, along = 0;
    EACH(col, cols) mean += d_row[col], along += d_row[col] * normal.of(row[col]);
    mean = warp_sum(mean) / cols, along = warp_sum(along) / cols;
    EACH(col, cols) d_input[job * cols + col] = normal.scale * (d_row[col] - mean - normal.of(row[col]) * along);
}

// One head of one sequence, which a warp has to itself.
struct Head {
    const float* input;
    u64 first, end, width, size, offset, lane;
    float scale;

    __device__ Head(const float* input, const u32* starts, u64 heads, u64 width, u64 job, u64 lane)
        : input(input), first(starts[job / heads]), end(starts[job / heads + 1]), width(width), size(width / heads),
          offset(job % heads * size), lane(lane), scale(1 / sqrtf((float)size)) {}

    __device__ u64 output(u64 row) const { return row * width + offset; }
    __device__ u64 query(u64 row) const { return output(3 * row); }
    __device__ u64 key(u64 row) const { return output(3 * row + 1); }
    __device__ u64 value(u64 row) const { return output(3 * row + 2); }

    __device__ float score(u64 row, u64 other) const {
        return scale * warp_dot(input + query(row), input + key(other), size, lane);
    }

    // The logarithm of the sum of the exponentials of a row's scores.
    __device__ float log_total(u64 row) const {
        float most = -3e38f, sum = 0;
        for (u64 other = first; other < end; other++) {
            const float next = score(row, other), higher = fmaxf(most, next);
            sum = sum * expf(most - higher) + expf(next - higher), most = higher;
        }
        return most + logf(sum);
    }
};

// `out` starts at zero.
KERNEL attend(u64 count, float* out, const float* input, const u32* starts, u64 heads, u64 width) {
    WARP_JOB;
    const Head head(input, starts, heads, width, job, lane);
    for (u64 row = head.first; row < head.end; row++) {
        const float total = head.log_total(row);
        for (u64 other = head.first; other < head.end; other++) {
            const float weight = expf(head.score(row, other) - total);
            EACH(col, head.size) out[head.output(row) + col] += weight * input[head.value(other) + col];
        }
    }
}

// `d_input` starts at zero.
KERNEL attend_backward(u64 count, float* d_input, const float* input, const float* d_output, const u32* starts,
                       u64 heads, u64 width) {
    WARP_JOB;
    const Head head(input, starts, heads, width, job, lane);
    for (u64 row = head.first; row < head.end; row++) {
        const float total = head.log_total(row), *d_row = d_output + head.output(row);
        float expected = 0;
        for (u64 other = head.first; other < head.end; other++) {
            const float weight = expf(head.score(row, other) - total);
            expected += weight * warp_dot(d_row, input + head.value(other), head.size, lane);
        }
        for (u64 other = head.first; other < head.end; other++) {
            const float weight = expf(head.score(row, other) - total);
            const float d_weight = warp_dot(d_row, input + head.value(other), head.size, lane);
            const float d_score = weight * (d_weight - expected) * head.scale;
            EACH(col, head.size) {
                d_input[head.value(other) + col] += weight * d_row[col];
                d_input[head.query(row) + col] += d_score * input[head.key(other) + col];
                d_input[head.key(other) + col] += d_score * input[head.query(row) + col];
            }
        }
    }
}
