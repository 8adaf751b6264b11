// Every kernel but the matrix product. `Device` documents what each does.
//
// `at` is the thread's number within its job. Kernels that reduce a row give it a whole warp. None
// uses atomics, so a run gives the same numbers every time. No matrix has 2^32 elements.

// Declares `job`, this warp's number, and `lane`.
#define WARP_JOB const u32 job = at / WARP, lane = at % WARP
#define EACH(index, limit) for (u32 index = lane; index < (limit); index += WARP)

__device__ float warp_sum(float value) {
    for (int gap = WARP / 2; gap > 0; gap /= 2) value += __shfl_xor_sync(0xffffffffu, value, gap);
    return value;
}

__device__ float warp_max(float value) {
    for (int gap = WARP / 2; gap > 0; gap /= 2) value = fmaxf(value, __shfl_xor_sync(0xffffffffu, value, gap));
    return value;
}

__device__ float warp_dot(const float* left, const float* right, u32 length, u32 lane) {
    float sum = 0;
    EACH(col, length) sum += left[col] * right[col];
    return warp_sum(sum);
}

__device__ float sigmoid(float x) { return 1 / (1 + expf(-x)); }

// Rows

// A null `source` stands for zeros.
template <int N>
BODY copy(u32 at, Floats<N>* out, const Floats<N>* source) {
    out[at] = source ? source[at] : Floats<N>{};
}
VECTOR_KERNEL(copy)

template <int N>
BODY gather(u32 at, Floats<N>* out, const Floats<N>* source, const u32* rows, u32 cols) {
    out[at] = source[rows[at / cols] * cols + at % cols];
}
VECTOR_KERNEL(gather)

// A segmented sum. Group `g` has the entries `starts[g]..starts[g + 1]` of `members`, which are rows
// of `source`, and its sum goes to row `targets[g]`. A null list stands for 0, 1, 2 and so on.
template <int N>
BODY sum_rows(u32 at, Floats<N>* out, const Floats<N>* source, const u32* starts, const u32* members,
              const u32* targets, u32 adds, u32 cols) {
    // Loads go out this many at a time, so that their latencies overlap.
    constexpr int IN_FLIGHT = 8;
    const u32 group = at / cols, col = at % cols;
    const u32 first = starts ? starts[group] : group, end = starts ? starts[group + 1] : group + 1;
    Floats<N>* target = out + ((targets ? targets[group] : group) * cols + col);
    Floats<N> sum = adds ? *target : Floats<N>{};
    for (u32 entry = first; entry < end; entry += IN_FLIGHT) {
        u32 rows[IN_FLIGHT];
        Floats<N> terms[IN_FLIGHT] = {};
#pragma unroll
        for (int k = 0; k < IN_FLIGHT; k++) rows[k] = members && entry + k < end ? members[entry + k] : entry + k;
#pragma unroll
        for (int k = 0; k < IN_FLIGHT; k++) {
            if (entry + k < end) terms[k] = source[rows[k] * cols + col];
        }
#pragma unroll
        for (int k = 0; k < IN_FLIGHT; k++) LANES sum.lane[i] += terms[k].lane[i];
    }
    *target = sum;
}
VECTOR_KERNEL(sum_rows)

// Elements

template <int N>
BODY relu(u32 at, Floats<N>* values) {
    Floats<N> x = values[at];
    LANES x.lane[i] = x.lane[i] < 0 ? 0 : x.lane[i];
    values[at] = x;
}
VECTOR_KERNEL(relu)

template <int N>
BODY relu_backward(u32 at, Floats<N>* gradient, const Floats<N>* output) {
    Floats<N> slope = gradient[at], y = output[at];
    LANES slope.lane[i] = y.lane[i] > 0 ? slope.lane[i] : 0;
    gradient[at] = slope;
}
VECTOR_KERNEL(relu_backward)

// The hash of `Dropout::factor`.
template <int N>
BODY dropout(u32 at, Floats<N>* values, u32 seed, u32 threshold, float scale) {
    Floats<N> x = values[at];
    LANES {
        u32 hash = ((at * N + i) * 0x9e3779b9u) ^ seed;
        hash = (hash ^ (hash >> 16)) * 0x85ebca6bu;
        hash = (hash ^ (hash >> 13)) * 0xc2b2ae35u;
        x.lane[i] *= hash < threshold ? 0 : scale;
    }
    values[at] = x;
}
VECTOR_KERNEL(dropout)

BODY gelu(u32 at, float* out, const float* input) {
    out[at] = input[at] * (0.5f + 0.5f * erff(input[at] * 0.70710678f));
}
KERNEL(gelu)

BODY gelu_backward(u32 at, float* d_input, const float* input, const float* d_output) {
    const float x = input[at];
    d_input[at] = d_output[at] * (0.5f + 0.5f * erff(x * 0.70710678f) + x * 0.39894228f * expf(-0.5f * x * x));
}
KERNEL(gelu_backward)

BODY move_onto(u32 at, float* sum, float* term) {
    sum[at] += term[at];
    term[at] = 0;
}
KERNEL(move_onto)

template <int N>
BODY adam(u32 at, Floats<N>* weights, Floats<N>* first, Floats<N>* second, Floats<N>* gradient, float beta1,
          float beta2, float rate, float epsilon, float shrink) {
    Floats<N> weight = weights[at], mean = first[at], square = second[at], slope = gradient[at];
    LANES {
        mean.lane[i] = beta1 * mean.lane[i] + (1 - beta1) * slope.lane[i];
        square.lane[i] = beta2 * square.lane[i] + (1 - beta2) * slope.lane[i] * slope.lane[i];
        weight.lane[i] = weight.lane[i] * shrink - rate * mean.lane[i] / (sqrtf(square.lane[i]) + epsilon);
    }
    weights[at] = weight, first[at] = mean, second[at] = square, gradient[at] = Floats<N>{};
}
VECTOR_KERNEL(adam)

// The LSTM cell

#define GATES _Pragma("unroll") for (u32 part = 0; part < 4; part++)

// `gates` may be null.
template <int N>
BODY cell(u32 at, const Floats<N>* inputs, const u32* input_rows, const Floats<N>* recurrent, const Floats<N>* parent_c,
          const u32* parent_rows, Floats<N>* h, Floats<N>* c, Floats<N>* gates, u32 cols) {
    const u32 node = at / cols, unit = at % cols, input = input_rows[node], parent = parent_rows[node];
    Floats<N> gate[4], state = parent_c[parent * cols + unit], output;
    GATES {
        const Floats<N> x = inputs[(4 * input + part) * cols + unit], y = recurrent[(4 * parent + part) * cols + unit];
        LANES gate[part].lane[i] = x.lane[i] + y.lane[i];
    }
    GATES LANES gate[part].lane[i] = part == 2 ? tanhf(gate[part].lane[i]) : sigmoid(gate[part].lane[i]);
    LANES {
        state.lane[i] = gate[1].lane[i] * state.lane[i] + gate[0].lane[i] * gate[2].lane[i];
        output.lane[i] = gate[3].lane[i] * tanhf(state.lane[i]);
    }
    c[at] = state, h[at] = output;
    if (gates) GATES gates[(4 * node + part) * cols + unit] = gate[part];
}
VECTOR_KERNEL(cell)

// A thread takes some units of one parent, whose children begin at its entry of `starts`. Where
// `starts` and `d_recurrent` are null it takes one child, whose parent `parent_rows` gives, and
// `d_parent_c` has a row for each child.
template <int N>
BODY cell_backward(u32 at, Floats<N>* gates, const Floats<N>* c, const Floats<N>* parent_c, const u32* starts,
                   const u32* parent_rows, const Floats<N>* d_h, const Floats<N>* d_c, Floats<N>* d_recurrent,
                   Floats<N>* d_parent_c, u32 cols) {
    const u32 row = at / cols, unit = at % cols;
    const u32 first = starts ? starts[row] : row, end = starts ? starts[row + 1] : row + 1;
    const Floats<N> before = parent_c[(starts ? row : parent_rows[row]) * cols + unit];
    Floats<N> sums[4] = {}, d_before = {};
    for (u32 node = first; node < end; node++) {
        const Floats<N> state = c[node * cols + unit], d_out = d_h[node * cols + unit], d_later = d_c[node * cols + unit];
        Floats<N> gate[4];
        GATES gate[part] = gates[(4 * node + part) * cols + unit];
        LANES {
            const float in = gate[0].lane[i], f = gate[1].lane[i], g = gate[2].lane[i], o = gate[3].lane[i];
            const float squashed = tanhf(state.lane[i]);
            const float d_state = d_out.lane[i] * o * (1 - squashed * squashed) + d_later.lane[i];
            const float slopes[4] = {d_state * g * in * (1 - in), d_state * before.lane[i] * f * (1 - f),
                                     d_state * in * (1 - g * g), d_out.lane[i] * squashed * o * (1 - o)};
            GATES gate[part].lane[i] = slopes[part], sums[part].lane[i] += slopes[part];
            d_before.lane[i] += d_state * f;
        }
        GATES gates[(4 * node + part) * cols + unit] = gate[part];
    }
    if (d_recurrent) GATES d_recurrent[(4 * row + part) * cols + unit] = sums[part];
    d_parent_c[at] = d_before;
}
VECTOR_KERNEL(cell_backward)

// Softmax and its losses

// The softmax of a row whose logits are first multiplied by `sharpness`.
struct Softmax {
    float most, sharpness, scale;

    __device__ Softmax(const float* row, u32 cols, u32 lane, float sharpness) : most(-3e38f), sharpness(sharpness), scale(1) {
        EACH(col, cols) most = fmaxf(most, row[col]);
        most = warp_max(most);
        float sum = 0;
        EACH(col, cols) sum += of(row[col]);
        scale = 1 / warp_sum(sum);
    }

    __device__ float of(float logit) const { return scale * expf((logit - most) * sharpness); }
};

BODY softmax(u32 at, float* logits, u32 cols) {
    WARP_JOB;
    float* row = logits + job * cols;
    const Softmax chance(row, cols, lane, 1);
    EACH(col, cols) row[col] = chance.of(row[col]);
}
KERNEL(softmax)

struct alignas(8) Target {
    u32 label;
    float weight;
};

// `teacher` may be null, and `alpha` is then zero. A lane touches only its own columns.
BODY softmax_loss(u32 at, float* logits, const u32* starts, const Target* targets, const float* teacher, float alpha,
                  float temperature, float* losses, u32 cols) {
    WARP_JOB;
    const u32 first = starts[job], end = starts[job + 1];
    float* row = logits + job * cols;
    const float* taught = teacher ? teacher + job * cols : row;
    const Softmax chance(row, cols, lane, 1);
    const Softmax ours = teacher ? Softmax(row, cols, lane, 1 / temperature) : chance;
    const Softmax theirs = teacher ? Softmax(taught, cols, lane, 1 / temperature) : chance;
    float loss = 0;
    EACH(col, cols) {
        float total = 0, weight = 0;
        for (u32 entry = first; entry < end; entry++) {
            const Target target = targets[entry];
            total += target.weight, weight += target.label == col ? target.weight : 0;
        }
        const float probability = chance.of(row[col]);
        const float soft = teacher ? alpha * temperature * (ours.of(row[col]) - theirs.of(taught[col])) : 0;
        // A comparison, since `fmaxf` would hide the NaN of a run that has diverged.
        if (weight != 0) loss -= weight * logf(probability < 1.2e-38f ? 1.2e-38f : probability);
        row[col] = (1 - alpha) * (total * probability - weight) + total * soft;
    }
    loss = warp_sum(loss);
    if (lane == 0) losses[job] = loss;
}
KERNEL(softmax_loss)

// The transformer

struct Normal {
    float mean, scale;

    __device__ Normal(const float* row, u32 cols, u32 lane, float epsilon) {
        float sum = 0, squares = 0;
        EACH(col, cols) sum += row[col];
        mean = warp_sum(sum) / cols;
        EACH(col, cols) squares += (row[col] - mean) * (row[col] - mean);
        scale = 1 / sqrtf(warp_sum(squares) / cols + epsilon);
    }

    __device__ float of(float value) const { return (value - mean) * scale; }
};

BODY normalise(u32 at, float* out, const float* input, u32 cols, float epsilon) {
    WARP_JOB;
    const Normal normal(input + job * cols, cols, lane, epsilon);
    EACH(col, cols) out[job * cols + col] = normal.of(input[job * cols + col]);
}
KERNEL(normalise)

BODY normalise_backward(u32 at, float* d_input, const float* input, const float* d_output, u32 cols, float epsilon) {
    WARP_JOB;
    const float *row = input + job * cols, *d_row = d_output + job * cols;
    const Normal normal(row, cols, lane, epsilon);
    float mean = 0, along = 0;
    EACH(col, cols) mean += d_row[col], along += d_row[col] * normal.of(row[col]);
    mean = warp_sum(mean) / cols, along = warp_sum(along) / cols;
    EACH(col, cols) d_input[job * cols + col] = normal.scale * (d_row[col] - mean - normal.of(row[col]) * along);
}
KERNEL(normalise_backward)

// One head of one sequence, which a warp has to itself.
struct Head {
    const float* input;
    u32 first, end, width, size, offset, lane;
    float scale;

    __device__ Head(const float* input, const u32* starts, u32 heads, u32 width, u32 job, u32 lane)
        : input(input), first(starts[job / heads]), end(starts[job / heads + 1]), width(width), size(width / heads),
          offset(job % heads * size), lane(lane), scale(1 / sqrtf((float)size)) {}

    __device__ u32 output(u32 row) const { return row * width + offset; }
    __device__ u32 query(u32 row) const { return output(3 * row); }
    __device__ u32 key(u32 row) const { return output(3 * row + 1); }
    __device__ u32 value(u32 row) const { return output(3 * row + 2); }

    __device__ float score(u32 row, u32 other) const {
        return scale * warp_dot(input + query(row), input + key(other), size, lane);
    }

    // The logarithm of the sum of the exponentials of a row's scores.
    __device__ float log_total(u32 row) const {
        float most = -3e38f, sum = 0;
        for (u32 other = first; other < end; other++) {
            const float next = score(row, other), higher = fmaxf(most, next);
            sum = sum * expf(most - higher) + expf(next - higher), most = higher;
        }
        return most + logf(sum);
    }
};

// `out` starts at zero.
BODY attend(u32 at, float* out, const float* input, const u32* starts, u32 heads, u32 width) {
    WARP_JOB;
    const Head head(input, starts, heads, width, job, lane);
    for (u32 row = head.first; row < head.end; row++) {
        const float total = head.log_total(row);
        for (u32 other = head.first; other < head.end; other++) {
            const float weight = expf(head.score(row, other) - total);
            EACH(col, head.size) out[head.output(row) + col] += weight * input[head.value(other) + col];
        }
    }
}
KERNEL(attend)

// `d_input` starts at zero.
BODY attend_backward(u32 at, float* d_input, const float* input, const float* d_output, const u32* starts,
                     u32 heads, u32 width) {
    WARP_JOB;
    const Head head(input, starts, heads, width, job, lane);
    for (u32 row = head.first; row < head.end; row++) {
        const float total = head.log_total(row), *d_row = d_output + head.output(row);
        float expected = 0;
        for (u32 other = head.first; other < head.end; other++) {
            const float weight = expf(head.score(row, other) - total);
            expected += weight * warp_dot(d_row, input + head.value(other), head.size, lane);
        }
        for (u32 other = head.first; other < head.end; other++) {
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
KERNEL(attend_backward)
