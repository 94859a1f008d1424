"""Measurements on real data. Each script takes the folder of that data as an argument."""
