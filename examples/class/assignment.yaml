problems: {leap: 20}
due: 2027-01-15 23:59
late_penalty: 10% per day
