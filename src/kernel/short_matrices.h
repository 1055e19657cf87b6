// The matrices that go with short_vectors.h, which includes this.
#pragma once

BEGIN_RAY_CODE

struct mat3 {  // NOLINT(readability-identifier-naming): GLSL's name
  vec3 columns[3];

  mat3() = default;
  mat3(vec3 first, vec3 second, vec3 third) : columns{first, second, third} {}
  mat3(float xx, float xy, float xz, float yx, float yy, float yz, float zx, float zy, float zz)
      : columns{{xx, xy, xz}, {yx, yy, yz}, {zx, zy, zz}} {}
  explicit mat3(float diagonal) : mat3(diagonal, 0, 0, 0, diagonal, 0, 0, 0, diagonal) {}
  mat3(const glm::mat3& stored)
      : columns{vec3(loadFour(&stored[0].x)), vec3(loadFour(&stored[1].x)),
                vec3(shuffled<1, 2, 3, 3>(loadFour(&stored[1].z)))} {}
  vec3& operator[](int column) { return columns[column]; }
  vec3 operator[](int column) const { return columns[column]; }
};

inline mat3 operator-(const mat3& a) { return {-a[0], -a[1], -a[2]}; }
inline mat3 operator+(const mat3& a, const mat3& b) { return {a[0] + b[0], a[1] + b[1], a[2] + b[2]}; }
inline mat3 operator-(const mat3& a, const mat3& b) { return {a[0] - b[0], a[1] - b[1], a[2] - b[2]}; }
inline mat3 operator*(const mat3& a, float b) { return {a[0] * b, a[1] * b, a[2] * b}; }
inline mat3 operator*(float a, const mat3& b) { return b * a; }
inline mat3 operator/(const mat3& a, float b) { return a * (1 / b); }
inline void operator+=(mat3& a, const mat3& b) { a = a + b; }

inline mat3 transpose(const mat3& a) {
  const FloatLanes low = __builtin_shufflevector(a[0].lanes, a[1].lanes, 0, 4, 1, 5);
  const FloatLanes high = __builtin_shufflevector(a[0].lanes, a[1].lanes, 2, 6, 3, 7);
  return {vec3(__builtin_shufflevector(low, a[2].lanes, 0, 1, 4, 4)),
          vec3(__builtin_shufflevector(low, a[2].lanes, 2, 3, 5, 5)),
          vec3(__builtin_shufflevector(high, a[2].lanes, 0, 1, 6, 6))};
}

inline mat3 outerProduct(vec3 column, vec3 row) {
  return {vec3(column.lanes * shuffled<0, 0, 0, 0>(row.lanes)),
          vec3(column.lanes * shuffled<1, 1, 1, 1>(row.lanes)),
          vec3(column.lanes * shuffled<2, 2, 2, 2>(row.lanes))};
}

inline vec3 operator*(const mat3& a, vec3 b) {
  return vec3(a[0].lanes * shuffled<0, 0, 0, 0>(b.lanes) + a[1].lanes * shuffled<1, 1, 1, 1>(b.lanes) +
              a[2].lanes * shuffled<2, 2, 2, 2>(b.lanes));
}
inline vec3 operator*(vec3 a, const mat3& b) { return transpose(b) * a; }
inline vec3 operator*(const glm::mat3& a, vec3 b) { return mat3(a) * b; }
inline vec3 operator*(vec3 a, const glm::mat3& b) { return a * mat3(b); }
inline mat3 operator*(const mat3& a, const mat3& b) { return {a * b[0], a * b[1], a * b[2]}; }

/// Only ever used as eight numbers: one register with AVX2, and two with NEON.
struct mat2x4 {  // NOLINT(readability-identifier-naming): GLSL's name
  using Lanes = float __attribute__((vector_size(32)));
  Lanes lanes;

  mat2x4() = default;
  mat2x4(const mat2x4&) = default;
  /// So that a struct is not copied in halves, which stalls the next read of the whole.
  mat2x4& operator=(const mat2x4& other) {  // NOLINT(modernize-use-equals-default)
    lanes = other.lanes;
    return *this;
  }
  explicit mat2x4(Lanes values) : lanes(values) {}
  mat2x4(const glm::mat2x4& stored) { __builtin_memcpy(&lanes, &stored[0].x, sizeof lanes); }
  vec4 operator[](int half) const {
    return vec4(half == 0 ? __builtin_shufflevector(lanes, lanes, 0, 1, 2, 3)
                          : __builtin_shufflevector(lanes, lanes, 4, 5, 6, 7));
  }
};

inline mat2x4 operator+(mat2x4 a, mat2x4 b) { return mat2x4(a.lanes + b.lanes); }
inline mat2x4 operator-(mat2x4 a, mat2x4 b) { return mat2x4(a.lanes - b.lanes); }
inline mat2x4 operator+(mat2x4 a, float b) { return mat2x4(a.lanes + b); }
inline mat2x4 operator*(mat2x4 a, float b) { return mat2x4(a.lanes * b); }
inline mat2x4 operator*(float a, mat2x4 b) { return b * a; }
inline void operator+=(mat2x4& a, mat2x4 b) { a = a + b; }
inline void operator*=(mat2x4& a, float b) { a = a * b; }

inline mat2x4 eightOf(float value) {
  return mat2x4(mat2x4::Lanes{value, value, value, value, value, value, value, value});
}
inline mat2x4 times(mat2x4 a, mat2x4 b) { return mat2x4(a.lanes * b.lanes); }
inline mat2x4 over(mat2x4 a, mat2x4 b) { return mat2x4(a.lanes / b.lanes); }
inline mat2x4 atMost(mat2x4 a, float most) {
  const mat2x4::Lanes limit = eightOf(most).lanes;
  return mat2x4(limit < a.lanes ? limit : a.lanes);
}

END_RAY_CODE
