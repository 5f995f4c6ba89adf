name: sugarscape
description: Foragers gather sugar and spice and barter with those they see, at prices that scatter around 1.
tickRate: 10
space: {size: [50, 50], grid: true, neighbours: 4}
components:
  position: vec2
  sugar: float
  spice: float
  need: {sugar: int, spice: int}
  vision: int
resources:
  people: {type: int, value: 200}
  trade: true
  prices: {type: list<float>, value: []}
layers:
  sugarCrop: {type: int, set: sugarSoil(here)}
  spiceCrop: {type: int, set: spiceSoil(here)}
functions:
  hill: {args: {p: vec2, top: vec2}, value: "max(0, 4 - floor(length(p - top) / 6))"}
  sugarSoil: {args: {p: vec2}, value: "max(hill(p, vec2(12, 12)), hill(p, vec2(37, 37)))"}
  spiceSoil: {args: {p: vec2}, value: "max(hill(p, vec2(12, 37)), hill(p, vec2(37, 12)))"}
  # How well off a forager would be with so much more of each good.
  welfare:
    args: {o: entity, moreSugar: float, moreSpice: float}
    let: {share: o.need.sugar / (o.need.sugar + o.need.spice)}
    value: pow(o.sugar + moreSugar, share) * pow(o.spice + moreSpice, 1 - share)
  # How much spice one sugar would then be worth to that forager.
  worth:
    args: {o: entity, moreSugar: float, moreSpice: float}
    value: ((o.spice + moreSpice) / o.need.spice) / ((o.sugar + moreSugar) / o.need.sugar)
  price: {args: {seller: entity}, value: "sqrt(worth(self, 0, 0) * worth(seller, 0, 0))"}
  bought: {args: {seller: entity}, value: "max(1, floor(1 / price(seller)))"}
  paid: {args: {seller: entity}, value: "max(1, floor(price(seller)))"}
  bothGain:
    args: {seller: entity}
    let: {got: bought(seller), given: paid(seller)}
    value: >-
      welfare(self, got, -given) > welfare(self, 0, 0) && welfare(seller, -got, given) > welfare(seller, 0, 0)
      && worth(self, got, -given) > worth(seller, -got, given)
entities:
  - count: res.people
    set:
      sugar: randomInt(25, 50)
      spice: randomInt(25, 50)
      need: {sugar: "randomInt(1, 5)", spice: "randomInt(1, 5)"}
      vision: randomInt(1, 5)
setup:
  - {name: place, mode: serial, with: [need], do: [{set: {position: emptyCell()}}]}
rules:
  - name: regrow
    cells: true
    do:
      - set:
          sugarCrop[here]: min(sugarCrop[here] + 1, sugarSoil(here))
          spiceCrop[here]: min(spiceCrop[here] + 1, spiceSoil(here))
  - name: forage
    mode: serial
    with: [need]
    let:
      free: cells(position, vision).filter(c, near(c, 0).size() == 0).shuffle() + [position]
      best: free.maxBy(c, welfare(self, sugarCrop[c], spiceCrop[c]))
    do:
      - set: {position: best, "sugarCrop[best]": 0, "spiceCrop[best]": 0}
      - increase: {sugar: "sugarCrop[best] - need.sugar", spice: "spiceCrop[best] - need.spice"}
  - name: starve
    with: [need]
    where: sugar <= 0 || spice <= 0
    do: [{despawn: self}]
  - name: open
    do: [{set: {res.prices: "[]"}}]
  - name: barter
    mode: serial
    with: [need]
    repeat: {max: 100}
    let:
      seller: near(vision).filter(o, bothGain(o)).pick()
    where: res.trade && has(seller)
    do:
      - increase: {sugar: bought(seller), seller.sugar: -bought(seller), spice: -paid(seller), seller.spice: paid(seller)}
      - set: {res.prices: "res.prices + [price(seller)]"}
invariants:
  nobodyIsInDebt: entities(need).all(o, o.sugar > 0 && o.spice > 0)
probes:
  foragers: entities(need).size()
  price: res.prices.median()
  spread: res.prices.stddev(p, log(p))
view:
  ground: "'rgb(' + string(20 + 30 * (sugarCrop[here] + spiceCrop[here])) + ' ' + string(22 + 30 * sugarCrop[here]) + ' 38)'"
  color: "'white'"
