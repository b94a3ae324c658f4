; The key tables, which map each scan code of a US keyboard to a character, and the font headers.

; Scan codes $37 to $7F, which Shift does not change.
keypad	macro
	dc.b	0,0,' '
	dcb.b	16,0
	dc.b	'-',0,0,0,'+',0,0,0,0,$7F
	dcb.b	15,0
	dc.b	'()/*7894561230.',13
	dcb.b	13,0
	endm

unshifted_keys:
	dc.b	0,27,'1234567890-=',8
	dc.b	9,'qwertyuiop[]',13
	dc.b	0,'asdfghjkl;',39,96
	dc.b	0,92,'zxcvbnm,./',0
	keypad
shifted_keys:
	dc.b	0,27,'!@#$%^&*()_+',8
	dc.b	9,'QWERTYUIOP{}',13
	dc.b	0,'ASDFGHJKL:',34,'~'
	dc.b	0,'|ZXCVBNM<>?',0
	keypad
caps_lock_keys:
	dc.b	0,27,'1234567890-=',8
	dc.b	9,'QWERTYUIOP[]',13
	dc.b	0,'ASDFGHJKL;',39,96
	dc.b	0,92,'ZXCVBNM,./',0
	keypad

; font_header HEIGHT,BITMAP,NEXT_FONT
font_header	macro
	dc.w	1,9			; face and points
	dc.b	'system font'
	dcb.b	21,0
	dc.w	0,255			; characters
	dc.w	\1*7/8-1,\1*7/8-1,\1/2,\1/8,\1/8	; top, ascent, half, descent and bottom lines
	dc.w	8,8,1,3			; widths and slant
	dc.w	1,1,$5555,$5555		; effects
	dc.w	$000C			; monospaced, high byte first
	dc.l	0,font_offsets,\2
	dc.w	256,\1
	dc.l	\3
	endm

; There is no 6 x 6 font, so its entry points to the 8 x 8 font.
fonts:	dc.l	small_font,small_font,large_font,0
small_font:
	font_header 8,small_bitmap,large_font
large_font:
	font_header 16,large_bitmap,0

; The glyphs are shared with the Spectrum firmware.
db	macro
	dc.b	\1,\2,\3,\4,\5,\6,\7,\8
	endm
	include	"../../spectrum/rom/font.asm"

; rom.cpp fills these tables. Each 256-byte row of a bitmap holds one pixel row of every character.
font_offsets:
	dcb.w	257,0
small_bitmap:
	dcb.b	256*8,0
large_bitmap:
	dcb.b	256*16,0
