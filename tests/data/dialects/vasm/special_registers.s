 move sr,d0
 and #$f8ff,SR
 or #1,ccr
 move usp,a0
 move.l a0,USP
 exg a0,d1
