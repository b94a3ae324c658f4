x db 1,2,3
y db 4
.z db 5 :: db sizeof x,sizeof(y),sizeof y.z
