# SPDX-License-Identifier: MIT
"""Engines that propose rows as neighbours. They know distances and row numbers, never labels."""
