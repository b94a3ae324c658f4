 macro both
 nop
 endm
 both
 macro nop
 @nop
 @nop
 endm
 both
