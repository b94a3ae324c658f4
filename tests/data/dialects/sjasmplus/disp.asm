 org $100
 disp $8000
x dw x,$$$
 ent
 dw $
