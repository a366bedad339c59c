//! Exact arithmetic on numbers that were written as decimals.

/// Converts `numbers` to integers with a common power-of-ten scale, and returns both. Returns
/// `None` if that takes more than about 15 digits, since such numbers were computed, not written.
pub fn to_scaled_integers<const N: usize>(numbers: [f64; N]) -> Option<([f64; N], f64)> {
    const MAX_EXACT_DIGITS: f64 = (1u64 << 51) as f64;
    let mut scale = 1.0;
    // Powers of ten are exact up to 1e22.
    while scale <= 1e22 {
        let scaled = numbers.map(|number| (number * scale).round_ties_even());
        if scaled.iter().any(|digits| digits.abs() >= MAX_EXACT_DIGITS) {
            break;
        }
        if scaled.iter().zip(numbers).all(|(digits, number)| digits / scale == number) {
            return Some((scaled, scale));
        }
        scale *= 10.0;
    }
    None
}

/// Rounds to `digits` decimal places, or to tens and hundreds if `digits` is negative. As in SQL,
/// halves round away from 0, and `number` is treated as its decimal form: 1.005 rounds to 1.01.
pub fn round_decimal(number: f64, digits: f64) -> f64 {
    if digits.is_nan() {
        return digits;
    }
    let decimal_places = digits.trunc().clamp(-308.0, 308.0);
    let power = (0..decimal_places.abs() as u32).fold(1.0, |power, _| power * 10.0);
    let ([mantissa], scale) = to_scaled_integers([number]).unwrap_or(([number], 1.0));
    let scaled = match decimal_places < 0.0 {
        true => mantissa / (scale * power),
        false if power <= scale => mantissa / (scale / power),
        false => mantissa * (power / scale),
    };
    // Every `f64` of this magnitude is an integer.
    if scaled.abs() >= (1u64 << 52) as f64 {
        return number;
    }
    // Adding 0 turns -0 into 0.
    (if decimal_places < 0.0 { scaled.round() * power } else { scaled.round() / power }) + 0.0
}

#[cfg(test)]
mod tests {
    use super::round_decimal;

    #[test]
    fn rounds_decimal_halves_away_from_zero() {
        let cases = [
            (2.5, 0.0, 3.0),
            (-2.5, 0.0, -3.0),
            (1.005, 2.0, 1.01),
            (2.0 / 3.0, 2.0, 0.67),
            (1250.0, -2.0, 1300.0),
            (0.1, 400.0, 0.1),
            (1e300, 20.0, 1e300),
            (7.0, -400.0, 0.0),
            (f64::INFINITY, -1.0, f64::INFINITY),
        ];
        for (number, digits, expected) in cases {
            assert_eq!(round_decimal(number, digits), expected, "{number} to {digits}");
        }
        assert!(round_decimal(1.0, f64::NAN).is_nan() && round_decimal(f64::NAN, 1.0).is_nan());
    }
}
