// The part of the C API that needs the renderer.
#include "c_api/calls.h"
#include "meniscus/view.h"

using namespace meniscus;

mnPictureDef mnDefaultPictureDef() {
  const auto [width, height] = Render().size;
  return {.cookie = cookie, .width = width, .height = height, .position = {0, 1, 3}, .fov = Camera().fov};
}

mnStatus mnWorld_Render(mnWorldId world, const mnPictureDef* def, mnPicture* picture) {
  return inEntry(world, [&](CWorld& entry) {
    mnPicture& given = required(picture, "picture");
    const mnPictureDef& wanted = definition(def);
    if (!entry.view) entry.view = std::make_shared<View>(entry.world);
    View& view = *static_cast<View*>(entry.view.get());
    view.setSettings({.size = {wanted.width, wanted.height}, .mode = RenderMode::realtime});
    view.setCamera({fromC(wanted.position), fromC(wanted.target), wanted.fov});
    view.render();
    const PhotonLedger ledger = view.photonLedger();
    const SharedPicture made = view.sharePicture(
        wanted.coversSolids != 0 ? Composed::everything : Composed::liquid, fromC(wanted.after));
    given = {toC(made.pixels), toC(made.depths), toC(made.ready), ledger.direct,
             ledger.landed,    ledger.absorbed,  ledger.escaped};
  });
}
