"""Shares: how much of the talk each measure has, among whom and when, with intervals and tests."""
