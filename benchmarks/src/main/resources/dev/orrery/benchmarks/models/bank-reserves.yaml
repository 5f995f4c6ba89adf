name: bank-reserves
seed: $seed
space: {size: [$side, $side], grid: true, wrap: true}
components: {position: vec2, wallet: float, savings: float, loans: float}
resources: {people: {type: int, value: $agents}, rich: {type: int, value: 10}, reserve: 0.5, deposits: 0, lent: 0}
entities:
  - count: res.people
    set: {position: "vec2(randomInt(0, $side - 1), randomInt(0, $side - 1))", wallet: "randomInt(1, res.rich + 1)", savings: 0, loans: 0}
rules:
  # A turn cannot read its own writes, so each intermediate balance has a name.
  - name: act
    mode: serial
    with: [wallet]
    let:
      to: adjacent().pick()
      credit: res.deposits * (1 - res.reserve) - res.lent
      payee: near(to, 0).pick()
      paid: "has(payee) && (savings > 0 || wallet > 0 || credit > 0) && chance(0.5) ? [2, 5].pick() : 0"
      wallet1: wallet - paid
      savings1: max(0, savings + wallet1)
      wallet2: wallet1 + savings - savings1
      borrowed: "wallet2 < 0 ? min(-wallet2, credit) : 0"
      repaid: "loans + borrowed > 0 ? min(loans + borrowed, savings1) : 0"
    do:
      - set: {position: to, wallet: wallet2 + borrowed, savings: savings1 - repaid, loans: loans + borrowed - repaid}
      - increase: {res.deposits: savings1 - repaid - savings, res.lent: borrowed - repaid}
      - {if: paid > 0, increase: {payee.wallet: paid}}
