; Records the keyboard's reply to each status inquiry, after each setting.
	include	"prelude.i"

probe:	lea	commands(pc),a0
	move.w	#49,d1
	bsr.s	receive_bytes
	lea	RESULTS,a6
	clr.l	(a6)
.next:	move.b	(a0)+,d0
	beq.s	.end
.send:	btst	#1,KEY_STATUS.w
	beq.s	.send
	move.b	(a0)+,KEY_DATA.w
	subq.b	#1,d0
	bne.s	.send
	moveq	#1,d1
	bsr.s	receive_bytes
	bra.s	.next
.end:	rts

; Records the received bytes for about d1 + 1 frames.
receive_bytes:	move.w	#3000,d2
.poll:	btst	#0,KEY_STATUS.w
	beq.s	.empty
	move.b	KEY_DATA.w,(a6)+
.empty:	dbf	d2,.poll
	dbf	d1,receive_bytes
	rts

commands:
	dc.b	2,$80,1,1,$11
	dc.b	1,$87,1,$88,1,$8b,1,$8f,1,$92,1,$94,1,$9a,1,$16
	dc.b	2,$07,4,1,$87,3,$0b,5,6,1,$8b,3,$0c,2,3,1,$8c,1,$0f,1,$90
	dc.b	5,$09,1,64,0,200,1,$89,6,$0e,0,0,17,0,33
	dc.b	3,$0a,7,8,1,$8a,1,$12,1,$92,1,$15,1,$95,1,$1a,1,$9a
	dc.b	0
