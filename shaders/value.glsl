// Evaluates a scene's `Value` for a particle, as src/sim/particles/value_evaluator.cpp does. A record has the number of
// its curve's pieces, the number of its picks, the curve's input, the minimum, the maximum, three 64-bit random keys,
// and then the pieces or the picks. The input is -1 for the time, or twice its column, plus 1 if each vertex has one.
#include "particle_state.glsl"

uniform float time;

const int record_header_words = 15;
const int piece_words = 13;  // its start, and the four coefficients of a cubic

// As `Rng::uniform`.
float random_unit(ivec2 key) {
    uint x = column_bits(first_column(ATTRIBUTE_SEED)) + uint(key.x);
    x = (x ^ x >> 17) * 0xed5ad4bbu ^ uint(key.y);
    x = (x ^ x >> 11) * 0xac4c1b51u;
    x = (x ^ x >> 15) * 0x31848babu;
    return (float(x >> 9) + 0.5) / 8388608.0;
}

float record_random(int record, int channel) {
    return random_unit(ivec2(table_int(record + 9 + 2 * channel), table_int(record + 10 + 2 * channel)));
}

vec3 evaluate_curve(int record, float x) {
    int low = 0;
    for (int high = table_int(record); high - low > 1;) {
        int probe = (low + high) / 2;
        bool is_reached = x >= table_float(record + record_header_words + piece_words * probe);
        low = is_reached ? probe : low;
        high = is_reached ? high : probe;
    }
    int piece = record + record_header_words + piece_words * low;
    float t = x - table_float(piece);
    return table_vec3(piece + 1) +
           t * (table_vec3(piece + 4) + t * (table_vec3(piece + 7) + t * table_vec3(piece + 10)));
}

// A number is in x.
vec3 evaluate_value(int value) {
    int record = table_int(value);
    int picks = table_int(record + 1);
    if (picks > 0) {
        int pick = min(int(record_random(record, 0) * float(picks)), picks - 1);
        return table_vec3(record + record_header_words + 3 * pick);
    }

    vec3 result = table_vec3(record + 3);
    vec3 range = table_vec3(record + 6) - result;
    if (range != vec3(0.0))
        result += range * vec3(record_random(record, 0), record_random(record, 1), record_random(record, 2));
    if (table_int(record) == 0) return result;
    int source = table_int(record + 2);
    return result * evaluate_curve(record, source < 0 ? time : column_float((source >> 1) + (source & 1) * vertex));
}
