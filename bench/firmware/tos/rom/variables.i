; The addresses that the ROM's code uses. variables.hpp has the complete memory map.

etv_timer	equ	$400
etv_term	equ	$408
resvalid	equ	$426
resvector	equ	$42A
timr_ms		equ	$442
v_bas_ad	equ	$44E
vblsem		equ	$452
nvbls		equ	$454
vblqueue	equ	$456
colorptr	equ	$45A
screenpt	equ	$45E
vbclock		equ	$462
frclock		equ	$466
savptr		equ	$4A2
hz_200		equ	$4BA

midisys		equ	$81C
ikbdsys		equ	$820
kbshift		equ	$830
tick_divider	equ	$832
running_process	equ	$834

video_base_high		equ	$FFFF8201
video_base_middle	equ	$FFFF8203
palette			equ	$FFFF8240
mfp_pins		equ	$FFFFFA01
mfp_in_service_b	equ	$FFFFFA11
keyboard_acia		equ	$FFFFFC00
