 opt p+
a dc.l a
