#ifndef MENISCUS_RENDER_WAVEFRONT_PHOTON_STAGE_KERNELS_H
#define MENISCUS_RENDER_WAVEFRONT_PHOTON_STAGE_KERNELS_H

#include "render/caustics/photon_flight.h"
#include "render/wavefront/wavefront.h"

BEGIN_KERNELS

struct PhotonState {
  Photon photon;
  Flight flight;
  Photon waiting[mostWaitingPhotons];
};
BUFFER(PhotonStates, PhotonState)

inline void keepFlying(IN(SceneView) sceneView, IN(Wavefront) wave, PhotonStates states, uint slot,
                       IN(Photon) photon, IN(Flight) flight) {
  states.at[slot].photon = photon;
  states.at[slot].flight = flight;
  enqueue(wave, slot, taskFor(photon.ray, reachOfRay(sceneView, photon.ray)));
}

struct StartPhotonWaveArgs {
  TracePhotonsArgs paths;
  Wavefront wave;
  PhotonStates states;
};

inline void startPhotonWave(IN(StartPhotonWaveArgs) args, uint slot) {
  Photon photon;
  Flight flight;
  if (launch(args.paths, args.wave.firstItem + slot, wholeBand, photon, flight))
    keepFlying(args.paths.sceneView, args.wave, args.states, slot, photon, flight);
}
KERNEL(startPhotonWave, StartPhotonWaveArgs, 200)

struct DepositPhotonWaveArgs {
  TracePhotonsArgs paths;
  Wavefront wave;
  PhotonStates states;
};

inline void depositPhotonWave(IN(DepositPhotonWaveArgs) args, uint place) {
  uint slot = args.wave.queue.at[place];
  Photon photon = args.states.at[slot].photon;
  Flight flight = args.states.at[slot].flight;
  dimPhoton(args.paths, args.wave.hits.at[slot], photon, flight);
  args.states.at[slot].photon = photon;
  depositPhoton(args.paths, args.wave.hits.at[slot], photon, flight);
  args.states.at[slot].flight = flight;
}
KERNEL(depositPhotonWave, DepositPhotonWaveArgs, 200)

struct TurnPhotonWaveArgs {
  TracePhotonsArgs paths;
  Wavefront wave;
  PhotonStates states;
};

inline void turnPhotonWave(IN(TurnPhotonWaveArgs) args, uint place) {
  uint slot = args.wave.queue.at[place];
  Photon photon = args.states.at[slot].photon;
  Flight flight = args.states.at[slot].flight;
  PhotonBranch branch;
  bool goesOn = turnAtShiny(args.paths, args.wave.hits.at[slot], photon, branch, flight);
  bool parts = goesOn && mustPart(args.paths, photon, flight);
  if (branch.waits) args.states.at[slot].waiting[flight.waitingCount++] = branch.photon;
  bool isOver = !goesOn && flight.waitingCount == 0u;
  if (!goesOn && !isOver) {
    photon = args.states.at[slot].waiting[--flight.waitingCount];
    flight.isMainWay = 0u;
  }
  if (!isOver && ++flight.segment == mostPhotonSegments) flight.accounts.isCutShort = 1u;
  if (parts || isOver || flight.accounts.isCutShort != 0u) {
    uint band = parts ? wavelengthCount : endFlight(args.paths, flight);
    uint item = flight.item;
    if (band == 0u || !launch(args.paths, item, band, photon, flight)) return;
  }
  keepFlying(args.paths.sceneView, args.wave, args.states, slot, photon, flight);
}
KERNEL(turnPhotonWave, TurnPhotonWaveArgs, 200)

END_KERNELS

#endif
