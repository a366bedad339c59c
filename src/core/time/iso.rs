//! ISO 8601 dates and times.

use super::Time;

impl Time {
    /// Reads `2024-03-01`, `2024-03-01T12:30`, `2024-03-01 12:30:15.25+08:00` and the like, to the
    /// nanosecond. A time with no offset is UTC. JavaScript's `Date.parse` would take it as local
    /// time, and accepts 30 February.
    pub fn parse_iso(text: &str) -> Option<Self> {
        let mut parser = IsoParser(text.as_bytes());
        let year = parser.parse_digits(4, 0, 9999)?;
        let is_extended_format = parser.consume(b"-");
        let month = parser.parse_digits(2, 1, 12)?;
        let day = if is_extended_format && parser.0.is_empty() {
            1
        } else if parser.consume(b"-") == is_extended_format {
            parser.parse_digits(2, 1, days_in_month(year, month))?
        } else {
            return None;
        };
        let mut seconds = days_since_1970(year, month, day) * 86_400;
        let mut nanoseconds = 0;
        if parser.consume(b"Tt ") {
            let time_of_day = parser.parse_time_of_day(&[3600, 60, 1], 24)?;
            if parser.consume(b".,") {
                nanoseconds = parser.parse_fraction()?;
            }
            // 24:00:00 is the end of the day; any later time is invalid.
            if (time_of_day, nanoseconds) > (86_400, 0) {
                return None;
            }
            seconds += time_of_day - parser.parse_utc_offset()?;
        }
        let (milliseconds, rest) =
            (seconds * 1000 + nanoseconds / 1_000_000, nanoseconds % 1_000_000);
        parser.0.is_empty().then(|| Self::date(milliseconds as f64, rest as u32))
    }
}

struct IsoParser<'a>(&'a [u8]);

impl IsoParser<'_> {
    fn consume(&mut self, accepted_bytes: &[u8]) -> bool {
        let is_match = self.0.first().is_some_and(|byte| accepted_bytes.contains(byte));
        self.0 = &self.0[usize::from(is_match)..];
        is_match
    }

    fn parse_digits(&mut self, length: usize, min: i64, max: i64) -> Option<i64> {
        let (digits, rest) = self.0.split_at_checked(length)?;
        let append_digit = |value, digit: &u8| {
            digit.is_ascii_digit().then(|| value * 10 + i64::from(digit - b'0'))
        };
        let value =
            digits.iter().try_fold(0, append_digit).filter(|value| (min..=max).contains(value))?;
        self.0 = rest;
        Some(value)
    }

    /// Parses hours and optional smaller fields into seconds. `units` has the seconds per field.
    fn parse_time_of_day(&mut self, units: &[i64], max_hour: i64) -> Option<i64> {
        let mut seconds = self.parse_digits(2, 0, max_hour)? * units[0];
        for unit in &units[1..] {
            if !self.consume(b":") && !self.0.first().is_some_and(u8::is_ascii_digit) {
                // A fraction is read as seconds, so it may not follow a larger field.
                return (!self.consume(b".,")).then_some(seconds);
            }
            seconds += self.parse_digits(2, 0, 59)? * unit;
        }
        Some(seconds)
    }

    /// Parses the UTC offset into seconds. Allows a leading space, which databases write.
    fn parse_utc_offset(&mut self) -> Option<i64> {
        let has_space = self.consume(b" ");
        if self.consume(b"+") {
            self.parse_time_of_day(&[3600, 60], 23)
        } else if self.consume(b"-") {
            self.parse_time_of_day(&[3600, 60], 23).map(|seconds| -seconds)
        } else if let Some(rest) = self.0.strip_prefix(b"UTC") {
            self.0 = rest;
            Some(0)
        } else {
            (self.consume(b"Zz") || !has_space).then_some(0)
        }
    }

    fn parse_fraction(&mut self) -> Option<i64> {
        let mut digit_weight = 100_000_000;
        let mut nanoseconds = self.parse_digits(1, 0, 9)? * digit_weight;
        while let Some(digit) = self.parse_digits(1, 0, 9) {
            digit_weight /= 10;
            nanoseconds += digit * digit_weight;
        }
        Some(nanoseconds)
    }
}

fn days_in_month(year: i64, month: i64) -> i64 {
    match month {
        2 => 28 + i64::from(year % 4 == 0 && (year % 100 != 0 || year % 400 == 0)),
        4 | 6 | 9 | 11 => 30,
        _ => 31,
    }
}

fn days_since_1970(year: i64, month: i64, day: i64) -> i64 {
    let days_before =
        |year: i64| year * 365 + (year + 3) / 4 - (year + 99) / 100 + (year + 399) / 400;
    let days_before_month: i64 = (1..month).map(|month| days_in_month(year, month)).sum();
    days_before(year) - days_before(1970) + days_before_month + day - 1
}
