// Both C and C++: the tests compile it natively, and into the harness for the interpreter.
#pragma once

#include <stdint.h>

static inline int32_t mixture(int32_t seed) {
  static const int16_t table[] = {-7, 300, -32768, 5, 32767};
  volatile int32_t hidden = seed;
  const int32_t value = hidden;
  const uint32_t bits = (uint32_t)value;
  uint64_t sum = 0;
  for (uint32_t round = 1; round < 9 + bits % 4; ++round) {
    const int32_t divisor = (int32_t)round - 13;
    sum = sum * 31 + (uint64_t)(int64_t)(value / divisor) + (uint64_t)(int64_t)(value % divisor);
    sum ^= (uint64_t)(bits / round) << round | bits % round;
    sum +=
        (uint64_t)(int64_t)(value >> round) - (bits >> round) + (uint64_t)(int64_t)table[(bits + round) % 5];
    sum += (value < divisor) + 2 * (bits <= round) + 4 * ((int8_t)value >= (int8_t)sum) + (uint16_t)sum;
    switch ((sum >> 3) % 7) {
      case 0:
        sum += hidden;
        break;
      case 3:
        sum -= (uint64_t)(int64_t)(value > divisor ? value : divisor);
        break;
      case 4:
        sum *= hidden | 1;
        break;
      default:
        sum ^= bits < round ? bits : round;
    }
  }
  return (int32_t)(sum >> 32 ^ sum);
}
