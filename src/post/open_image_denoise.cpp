#include "post/open_image_denoise.h"

#include "meniscus/scene.h"

#ifdef MENISCUS_OPEN_IMAGE_DENOISE
#include <OpenImageDenoise/oidn.hpp>

#include "post/tone_curve.h"
#endif

namespace meniscus {

#ifdef MENISCUS_OPEN_IMAGE_DENOISE

void requireOpenImageDenoise() {}

void openImageDenoise(Device& device, const Buffer<FilmPixel>& film, uint samples, ivec2 size,
                      const Buffer<vec3>& radiance) {
  const std::vector<FilmPixel> sums = device.download(film);
  std::vector<vec3> colors = device.download(radiance);
  std::vector<vec3> albedos(sums.size());
  std::vector<vec3> normals(sums.size());
  for (std::size_t pixel = 0; pixel < sums.size(); ++pixel) {
    colors[pixel] = withinGamut(colors[pixel]);  // The library would cut negative parts off.
    albedos[pixel] = clamp(sums[pixel].albedo / float(samples), 0.0f, 1.0f);
    normals[pixel] = vec3(sums[pixel].feature) / max(brightness(sums[pixel].albedo), 1e-20f);
  }

  oidn::DeviceRef host = oidn::newDevice(oidn::DeviceType::CPU);
  host.commit();
  oidn::FilterRef filter = host.newFilter("RT");
  filter.setImage("color", colors.data(), oidn::Format::Float3, size.x, size.y);
  filter.setImage("albedo", albedos.data(), oidn::Format::Float3, size.x, size.y);
  filter.setImage("normal", normals.data(), oidn::Format::Float3, size.x, size.y);
  filter.setImage("output", colors.data(), oidn::Format::Float3, size.x, size.y);
  filter.set("hdr", true);
  filter.commit();
  filter.execute();
  if (const char* message = nullptr; host.getError(message) != oidn::Error::None)
    throw DeviceError(std::string("Open Image Denoise failed: ") + (message != nullptr ? message : ""));
  device.upload(radiance.from(0), colors);
}

#else

void requireOpenImageDenoise() {
  throw SceneError("render.denoiser",
                   R"(this build has no Open Image Denoise; use "filter", or see docs/film.md to add it)");
}

void openImageDenoise(Device& /*device*/, const Buffer<FilmPixel>& /*film*/, uint /*samples*/, ivec2 /*size*/,
                      const Buffer<vec3>& /*radiance*/) {
  requireOpenImageDenoise();
}

#endif

}  // namespace meniscus
