; The tune, which both players include. Each defines the macro `row`, whose arguments are the bass note, the lead note
; and the drum's noise period. A note is 12 * octave + semitone, and HOLD lets a channel decay.

HOLD    equ 0
N_F2    equ 29
N_G2    equ 31
N_A2    equ 33
N_C3    equ 36
N_E3    equ 40
N_F3    equ 41
N_G3    equ 43
N_E4    equ 52
N_G4    equ 55
N_A4    equ 57
N_B4    equ 59
N_C5    equ 60
N_D5    equ 62
N_E5    equ 64
N_F5    equ 65
N_G5    equ 67
N_A5    equ 69
KICK    equ 31
SNARE   equ 12
HAT     equ 1

tune:
        row N_A2,N_A4,KICK
        row HOLD,HOLD,HAT
        row N_E3,N_C5,SNARE
        row N_A2,N_E5,HAT
        row N_A2,N_A5,KICK
        row HOLD,HOLD,KICK
        row N_E3,N_G5,SNARE
        row HOLD,N_E5,HAT

        row N_F2,N_F5,KICK
        row HOLD,HOLD,HAT
        row N_F3,N_E5,SNARE
        row N_F2,N_C5,HAT
        row N_F2,N_A4,KICK
        row HOLD,HOLD,KICK
        row N_F3,N_C5,SNARE
        row HOLD,HOLD,HAT

        row N_C3,N_G4,KICK
        row HOLD,HOLD,HAT
        row N_G3,N_C5,SNARE
        row N_C3,N_E5,HAT
        row N_C3,N_G5,KICK
        row HOLD,HOLD,KICK
        row N_G3,N_F5,SNARE
        row HOLD,N_E5,HAT

        row N_G2,N_D5,KICK
        row HOLD,HOLD,HAT
        row N_G3,N_B4,SNARE
        row N_G2,N_G4,HAT
        row N_G2,N_B4,KICK
        row HOLD,HOLD,KICK
        row N_G3,N_D5,SNARE
        row HOLD,HOLD,HAT

        row N_A2,N_E5,KICK
        row HOLD,HOLD,HAT
        row N_E3,N_A5,SNARE
        row N_A2,HOLD,HAT
        row N_A2,N_G5,KICK
        row HOLD,N_E5,KICK
        row N_E3,N_C5,SNARE
        row HOLD,HOLD,HAT

        row N_F2,N_A4,KICK
        row HOLD,N_C5,HAT
        row N_F3,N_F5,SNARE
        row N_F2,HOLD,HAT
        row N_F2,N_E5,KICK
        row HOLD,HOLD,KICK
        row N_F3,N_C5,SNARE
        row HOLD,N_A4,HAT

        row N_G2,N_G4,KICK
        row HOLD,N_B4,HAT
        row N_G3,N_D5,SNARE
        row N_G2,HOLD,HAT
        row N_G2,N_G5,KICK
        row HOLD,HOLD,KICK
        row N_G3,N_D5,SNARE
        row HOLD,N_B4,HAT

        row N_A2,N_A4,KICK
        row HOLD,HOLD,HAT
        row N_E3,HOLD,SNARE
        row N_A2,N_E4,HAT
        row N_A2,N_A4,KICK
        row HOLD,HOLD,KICK
        row N_E3,HOLD,SNARE
        row HOLD,HOLD,HAT
tune_end:
