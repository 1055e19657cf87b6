#include "render/spectrum/wavelengths.h"

#include <functional>

#include "core/vectors.h"
#include "render/spectrum/measured_optics.h"

namespace meniscus {
namespace {

using glm::dmat3;
using glm::dvec3;

/// A run of wavelengths that one lane of a Spectrum stands for.
struct Bin {
  std::vector<double> wavelengths;
  dvec3 color{0};  ///< Of white light within it.
};
using Bins = std::array<Bin, wavelengthCount>;
using Curve = std::function<double(double)>;

dvec3 linearSrgb(dvec3 xyz) {
  return xyz * dmat3(3.2404542, -1.5371385, -0.4985314, -0.9692660, 1.8760108, 0.0415560, 0.0556434,
                     -0.2040259, 1.0572252);
}

/// Smooth steps that add up to 1, and stand for red, green and blue.
dvec3 primaries(double nanometres) {
  const double red = smoothstep(575.0, 605.0, nanometres);
  const double blue = 1 - smoothstep(470.0, 510.0, nanometres);
  return {red, 1 - red - blue, blue};
}

double importance(double nanometres) { return dot(observerXyz(nanometres), dvec3(1)); }

double meanOver(const Bin& bin, const Curve& curve) {
  double sum = 0;
  double weights = 0;
  for (const double wavelength : bin.wavelengths) {
    sum += importance(wavelength) * curve(wavelength);
    weights += importance(wavelength);
  }
  return sum / weights;
}

Spectrum sampled(const Bins& bins, const Curve& curve) {
  Spectrum spectrum;
  for (int lane = 0; lane < int(wavelengthCount); ++lane)
    spectrum[lane / 4][lane % 4] = float(meanOver(bins[lane], curve));
  return spectrum;
}

std::vector<Bins> whiteSets() {
  constexpr int steps = 4000;
  constexpr std::array<int, Wavelengths::setCount> setOfPlace{3, 5, 6, 1, 0, 7, 4, 2};
  const auto wavelengthAt = [](int step) {
    return std::lerp(shortestWavelength, longestWavelength, (step + 0.5) / steps);
  };
  double total = 0;
  for (int step = 0; step < steps; ++step) total += importance(wavelengthAt(step));

  std::vector<Bins> sets(Wavelengths::setCount);
  double passed = 0;
  for (int step = 0; step < steps; ++step) {
    const double wavelength = wavelengthAt(step);
    const auto place = std::size_t(passed / total * wavelengthCount * Wavelengths::setCount);
    Bin& bin = sets[setOfPlace[place % Wavelengths::setCount]][place / Wavelengths::setCount];
    bin.wavelengths.push_back(wavelength);
    bin.color += daylightPower(wavelength) * linearSrgb(observerXyz(wavelength));
    passed += importance(wavelength);
  }
  return sets;
}

/// Column c: the colour of primary c's spectrum.
dmat3 responseOf(const Bins& bins) {
  dmat3 response(0);
  for (const Bin& bin : bins) {
    for (int primary = 0; primary < 3; ++primary)
      response[primary] += bin.color * meanOver(bin, [&](double nm) { return primaries(nm)[primary]; });
  }
  return response;
}

Spectrum membersOf(uint band) {
  Spectrum members = evenSpectrum(0);
  for (int lane = 0; lane < int(wavelengthCount); ++lane) {
    for (uint holder = wavelengthCount + lane; holder > 0; holder /= 2)
      members[lane / 4][lane % 4] += float(holder == band);
  }
  return members;
}

float meanInBand(const Spectrum& spectrum, uint band) {
  return sumOf(times(spectrum, membersOf(band))) / sumOf(membersOf(band));
}

double blueness(double nanometres) { return 1e6 / (nanometres * nanometres); }

/// `mixing` makes a colour's spectrum from the primaries, and `balance` corrects what the bins show.
Palette paletteOf(const Bins& bins, const dmat3& mixing, const dmat3& balance) {
  Palette palette{};
  for (int channel = 0; channel < 3; ++channel) {
    palette.fromRgb[channel] = sampled(bins, [&](double nm) { return dot(primaries(nm), mixing[channel]); });
    for (int lane = 0; lane < int(wavelengthCount); ++lane)
      palette.toRgb[channel][lane / 4][lane % 4] = float((balance * bins[lane].color)[channel]);
  }
  palette.toBrightness = (palette.toRgb[0] + palette.toRgb[1] + palette.toRgb[2]) / 3.0f;
  for (uint band = wholeBand; band < bandCount; ++band) {
    palette.members[band] = membersOf(band);
    palette.blueness[band] = meanInBand(sampled(bins, blueness), band);
  }
  return palette;
}

Medium mediumOf(const Bins& bins, const Curve& index, const Curve& absorption, double scattering) {
  Medium medium{.absorption = sampled(bins, absorption), .scattering = float(scattering)};
  const Spectrum indices = sampled(bins, index);
  for (uint band = wholeBand; band < bandCount; ++band) medium.index[band] = meanInBand(indices, band);
  medium.dispersion = float(std::log(index(450) / index(650)) / (blueness(450) - blueness(650)));
  medium.dims = uint(sumOf(medium.absorption) + medium.scattering > 0);
  return medium;
}

/// As much of the liquid's absorption as can be water's follows water's measured spectrum.
Medium liquidOf(const Bins& bins, const Liquid& liquid, double cell) {
  // A dense liquid is taken for the isotropic one that looks the same (Wyman, Patterson and Wilson 1989).
  const double reduced = liquid.scattering * (1 - liquid.anisotropy);
  const bool isDense = cell * reduced >= denseScattering;
  const double scattering = isDense ? reduced : liquid.scattering;
  // Free paths must stay longer than the gap by which rays leave a surface. The thinnest sheet is opaque long
  // before this, and thinning the absorption alike keeps the colour.
  constexpr double mostScatteringInCell = 50;
  const double length = std::min(cell, mostScatteringInCell / std::max(scattering, 1e-30));
  const dvec3 water = toVector(Liquid().absorption);
  const dvec3 absorption = toVector(absorptionOf(liquid));
  const dvec3 shares = absorption / water;
  const double share = std::min({shares.x, shares.y, shares.z, 1.0});
  const dvec3 dye = absorption - share * water;
  Medium medium = mediumOf(
      bins, [&](double nm) { return liquid.index.value_or(waterIndex(nm)); },
      [&](double nm) { return length * (share * waterAbsorption(nm) + dot(primaries(nm), dye)); },
      length * scattering);
  medium.anisotropy = isDense ? 0 : float(liquid.anisotropy);
  for (int channel = 0; channel < 3; ++channel)
    medium.ofDye[channel] = sampled(bins, [&](double nm) { return length * primaries(nm)[channel]; });
  return medium;
}

Medium glassOf(const Bins& bins, const Glass& glass, double cell) {
  return mediumOf(
      bins, [&](double nm) { return glass.index.value_or(glassIndex(glass.kind, nm)); },
      [&](double nm) { return cell * dot(primaries(nm), toVector(glass.absorption)); }, 0);
}

/// In linear sRGB, with its largest part 1.
vec3 colorOfWavelength(double nanometres) {
  const dvec3 color = linearSrgb(observerXyz(nanometres));
  return color / std::max({color.x, color.y, color.z});
}

}  // namespace

Wavelengths::Wavelengths(Device& device, const Scene& scene)
    : mediaInSet_(firstSolidMedium + scene.solids.size()) {
  std::vector<Bins> sets = whiteSets();
  dmat3 response(0);
  for (const Bins& bins : sets) response += responseOf(bins);
  const double white = (response * dvec3(1)).y;
  const dmat3 mixing = inverse(response / white);

  std::vector<Palette> palettes(sets.size());
  std::ranges::transform(sets, palettes.begin(), [&](const Bins& bins) {
    return paletteOf(bins, mixing, inverse(responseOf(bins) * mixing));
  });
  for (const Light& light : scene.lights) {
    setOfLight_.push_back(sets.size());
    if (!light.wavelength) continue;
    sets.emplace_back().fill({{*light.wavelength}, colorOfWavelength(*light.wavelength)});
    palettes.push_back(paletteOf(sets.back(), dmat3(1), dmat3(1.0 / wavelengthCount)));
  }

  std::vector<Medium> media;
  for (const Bins& bins : sets) {
    const Medium air = glassOf(bins, {.kind = GlassKind::air}, 0);
    media.push_back(air);
    media.push_back(liquidOf(bins, scene.liquid, scene.domain.cell));
    for (const Solid& solid : scene.solids)
      media.push_back(solid.material == Material::glass ? glassOf(bins, solid.glass, scene.domain.cell)
                                                        : air);
  }
  palettes_ = device.store(palettes);
  media_ = device.store(media);
}

}  // namespace meniscus
