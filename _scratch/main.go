package main
import ("fmt";"bufio";"os";"strings";"strconv";"syscall"
"phaselab/stages/shuffled/rivals")
func cpu() float64{var r syscall.Rusage; syscall.Getrusage(0,&r); return float64(r.Utime.Nano()+r.Stime.Nano())/1e6}
func main(){ sc:=bufio.NewScanner(os.Stdin)
 for sc.Scan(){ var s rivals.Setting; var h int; var snr,level float64; var spec string
  fmt.Sscan(sc.Text(),&s.N,&s.P,&h,&snr,&spec,&level,&s.CycleLength)
  for _,x:=range strings.Split(spec,","){v,_:=strconv.ParseFloat(x,64);s.Spectrum=append(s.Spectrum,v)}
  t0:=cpu()
  if h<0 { h=s.MaxMoved(snr,level) } else {snr,_=s.Threshold(h,level)}
  fmt.Printf("%v %v %v %s %v %v # %vms\n",s.N,s.P,h,strings.ToLower(strings.TrimPrefix(fmt.Sprintf("%.9g",snr),"+")),spec,level,int(cpu()-t0))
 }}
