"""The circuit compiler: a centre line in GeoJSON becomes a Championship Formula Racing track."""
