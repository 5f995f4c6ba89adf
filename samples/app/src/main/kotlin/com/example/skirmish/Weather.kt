package com.example.skirmish

import java.time.Instant
import org.springframework.stereotype.Component

/** Stands for a weather service. It follows the wall clock, so no replay could ask it again. */
@Component
class Weather {
  /** The share of their speed that soldiers have: from 1 on dry ground down to a half in mud. */
  fun pace(): Double = 1 - Instant.now().toEpochMilli() % 10_000 / 20_000.0
}
