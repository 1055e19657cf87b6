// All that the host reads back of light: where the photons' power went, how many paths were cut short, and
// where the liquid is that the next photons are aimed at.
#ifndef MENISCUS_RENDER_INTEGRATORS_POWER_LEDGER_H
#define MENISCUS_RENDER_INTEGRATORS_POWER_LEDGER_H

#include "kernel/random.h"
#include "render/spectrum/spectrum.h"

BEGIN_KERNELS

/// Powers are in the caustic map's units. Items far apart write to different pages, so threads seldom meet.
struct LedgerPage {
  uint emitted;
  uint direct;
  uint landed;
  uint absorbed;
  uint escaped;
  uint overflows;
  uint cutShort;
  uint wetFromFar[3];   ///< By axis, in bricks: how far the liquid reaches back from the field's far side,
  uint wetFromNear[3];  ///< and on from its near side.
  uint unused[3];
};
BUFFER(PowerLedger, LedgerPage)
const uint ledgerPages = 61u;

END_KERNELS
BEGIN_RAY_CODE

inline uint pageOf(uint item) { return (item >> 8u) % ledgerPages; }

/// One photon's, as shares of what it set out with.
struct Accounts {
  float direct;  ///< Met a diffuse surface first, where shadow rays find it.
  float landed;
  float absorbed;  ///< Or scattered by a medium, where camera paths find it.
  float escaped;
  uint isTableFull;
  uint isCutShort;
};

inline Accounts emptyAccounts() {
  Accounts accounts = {0.0f, 0.0f, 0.0f, 0.0f, 0u, 0u};
  return accounts;
}

inline float powerOf(Palettes palette, IN(Spectrum) light) {
  return sumOf(times(palette.at[0].toBrightness, light));
}

inline void countCutPath(PowerLedger ledger, uint item) { atomicAdd(ledger.at[pageOf(item)].cutShort, 1u); }

inline void book(PowerLedger ledger, uint item, IN(Accounts) accounts, float units, bool isLastBand) {
  uint page = pageOf(item);
  float dither = toUnitInterval(scramble(item));
  if (isLastBand) atomicAdd(ledger.at[page].emitted, uint(units + dither));
  if (accounts.direct != 0.0f) atomicAdd(ledger.at[page].direct, uint(int(accounts.direct * units + dither)));
  if (accounts.landed != 0.0f) atomicAdd(ledger.at[page].landed, uint(int(accounts.landed * units + dither)));
  atomicAdd(ledger.at[page].absorbed, uint(int(accounts.absorbed * units + dither)));
  if (accounts.escaped != 0.0f)
    atomicAdd(ledger.at[page].escaped, uint(int(accounts.escaped * units + dither)));
  if (accounts.isTableFull != 0u) atomicAdd(ledger.at[page].overflows, 1u);
  if (accounts.isCutShort != 0u) countCutPath(ledger, item);
}

END_RAY_CODE

#endif
